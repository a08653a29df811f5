// The board: analysing, setting up, links and the keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOK_AND_HORSE, WON, withBothBackEnds } from "./harness/index.js";

const LATE = `${WON} - - 117 1`;
const ILLEGAL = "3k5/9/9/9/9/4A4/9/9/9/4K4";
const CHINESE = 'spy.pretend(navigator, "language", "zh-CN");';

withBothBackEnds((open, backEnd) => {
  test("every move is listed with its result and distance, and the best line steps to its end and back", async (t) => {
    const page = await open(t, WON);
    await page.headline("Red wins in 9 plies");
    assert.deepEqual(await page.texts("#moves .value"), ["Win in 9", ...Array(10).fill("Draw")]);
    assert.deepEqual(
      [(await page.texts("#moves .name"))[0], (await page.texts("#moves .remark"))[0]],
      ["f7d6", "only move"],
    );
    assert.equal((await page.texts("#line button")).length, 9);
    await page.tap("f7");
    await page.shows(".target.win[data-square=d6]");
    await page.click("#forward");
    await page.headline("in 8 plies");
    await page.keys("ARROW_RIGHT");
    await page.headline("in 7 plies");
    await page.click("#last");
    await page.headline(/Red wins by (check|stale)mate/);
    await page.click("#back");
    await page.headline("in 1 ply");
    await page.click("#first");
    await page.headline("in 9 plies");
    await page.click("#moves li:nth-child(2) button");
    await page.headline("Draw");
  });

  test("late replies lose no step, override no later action, show as work, and can be cancelled", async (t) => {
    const page = await open(t, WON);
    await page.headline("in 9 plies");
    await page.hold("position");
    await page.click("#forward", "", 6);
    await page.shows("#working");
    await page.release();
    await page.headline("in 3 plies");
    await page.lacks("#working");

    await page.hold("longest");
    await page.set("#examples", "KRKN");
    await page.paste(WON);
    await page.release();
    await page.headline("in 9 plies");
    await page.hold("position");
    await page.click("#forward");
    await page.click("#stop");
    await page.release();
    await page.shows("#error", "Cancelled");
    await page.hasFen(WON);
    await page.click("#retry");
    await page.headline("in 8 plies");
  });

  test("the clock stays in the box and in Set up, and at the limit there is one story", async (t) => {
    const page = await open(t, WON);
    await page.paste(`${WON} - - 117 90`);
    await page.hasFen(LATE);
    await page.paste(await page.value("#fen"));
    await page.shows("#notes", "the 3 plies that the move limit leaves");
    await page.mode("edit");
    await page.reload();
    await page.until(() => document.querySelector("#clock").value === "117");
    await page.tap("e1", "e0");
    await page.click("#done");
    await page.hasFen("3k5/9/5N3/9/2b6/9/9/9/9/4K4 w - - 117 1");
    await page.mode("edit");
    await page.set("#clock", "120");
    await page.click("#done");
    await page.headline("Drawn: 120 plies without a capture");
    assert.deepEqual(await page.texts("#moves .value"), []);
  });

  test("a position is set up piece by piece, and outlasts a reload even while it is illegal", async (t) => {
    const page = await open(t, ROOK_AND_HORSE);
    await page.headline("Red wins in 10 plies");
    await page.mode("edit");
    await page.click("#clear");
    await page.run(() => history.back());
    await page.hasFen(ROOK_AND_HORSE);
    await page.click("#clear", "Clear");
    await page.click("#clear", "Undo");
    await page.hasFen(ROOK_AND_HORSE);
    await page.click("#clear");
    await page.tap("e0", "e1");
    await page.click("#palette [aria-label='Red horse']");
    await page.tap("f7");
    await page.click("#palette [aria-label='Black elephant']");
    await page.tap("c6");
    await page.shows("#notes", "Black elephant on c6");
    await page.seesWithBoard("#notes .note");
    await page.reload();
    await page.shows("#notes", "Black elephant on c6");
    await page.shows(".alarm[data-square=c6]");
    await page.tap("c6", "c5");
    await page.set("#turn", "red");
    await page.click("#done");
    await page.headline("Red wins in 9 plies");
    await page.hasFen(WON);
  });

  test("Back and Forward go through the positions", async (t) => {
    const page = await open(t, WON);
    await page.headline("in 9 plies");
    await page.tap("f7", "d6");
    await page.headline("in 8 plies");
    await page.paste(ROOK_AND_HORSE);
    await page.headline("in 10 plies");
    for (const [steps, plies] of [
      [-1, 8],
      [-1, 9],
      [1, 8],
    ]) {
      await page.run((steps) => history.go(steps), steps);
      await page.headline(`in ${plies} plies`);
    }
  });

  test("a link carries the moves, the mode and the limit, also when it is pasted", async (t) => {
    const page = await open(t, null);
    await page.paste("https://www.chessdb.cn/query/?3k5/9/5H3/9/2e6/9/9/9/4K4/9_r");
    await page.headline("in 9 plies");
    await page.mode("play");
    await page.move("f7d6");
    await page.click("#share");
    await page.shows("#share", "Copied");
    await page.focus("#fen");
    await page.keys("a", "b");
    await page.shows("#share", "Copy link");
    assert.equal(await page.value("#fen"), "ab");

    await page.useTab("friend", await page.run(() => spy.clipboard));
    await page.shows("#notes", "That was the only move");
    await page.click("#undo");
    await page.hasFen(WON);
    const late = `https://example.org/?fen=${WON.replace(" ", "_")}_-_-_118_1`;
    await page.paste(late);
    await page.headline("Draw: the move limit comes first");
    await page.paste(`${late}&limit=0`);
    await page.headline("Red wins in 9 plies");
    await page.paste(`${late}&limit=0&mode=play`);
    await page.headline("Your move");
  });

  test("a refused position opens in Set up with its side to move, to be corrected", async (t) => {
    const page = await open(t, `${ILLEGAL}_b_-_-_0_1`);
    const links = [`${ILLEGAL}%20b`, `${ILLEGAL.replaceAll("/", "%2F")}%20b`].map(
      (it) => `https://www.chessdb.cn/query/?${it}`,
    );
    for (const next of [...links, "no position at all"]) {
      await page.shows("#error", "Red advisor on e4");
      await page.seesWithBoard("#error .note");
      await page.click("#correct");
      await page.hasFen(`${ILLEGAL} b`);
      await page.paste(WON);
      await page.headline("in 9 plies");
      await page.paste(next);
    }
    await page.click("#correct");
    await page.headline("Set up a position");
    await page.paste("rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w");
    await page.shows("#detail", "32 pieces");
    await page.click("#notes button", "Classic endings");
    await page.shows("#endings button");
  });

  test("the keyboard moves and sets up, and a screen reader has the squares, the move and the verdict", async (t) => {
    const page = await open(t, WON);
    const focus = () => page.run(() => document.activeElement.getAttribute("aria-label"));
    await page.headline("in 9 plies");
    await page.focus("#language");
    await page.keys("TAB");
    assert.equal(await focus(), "e1, Red king");
    assert.equal(await page.run(() => getComputedStyle(document.activeElement).outlineStyle), "solid");
    await page.keys("ARROW_RIGHT", ...Array(6).fill("ARROW_UP"), "RETURN");
    await page.shows("#announcement[aria-live]", "Red horse f7, picked up");
    await page.keys("ARROW_LEFT", "ARROW_LEFT", "ARROW_DOWN");
    assert.equal(await focus(), "d6, can move here, Win in 9");
    await page.keys("SPACE");
    await page.shows("#announcement[aria-live]", "Red played f7d6");
    await page.shows("#verdict[aria-live]", "in 8 plies");
    await page.shows("[role=grid] button[aria-label='d6, Red horse']");
    await page.keys("TAB", "RETURN");
    await page.shows("#fen:focus");

    await page.mode("edit");
    await page.focus("#squares [tabindex='0']");
    await page.keys("DELETE", "HOME", "R", "ARROW_RIGHT", "n");
    await page.hasFen("3k5/9/9/Rn7/2b6/9/9/9/4K4/9 b - - 1 1");
    await page.keys("f");
    await page.shows("#squares > :first-child > :first-child [value=i0]");
  });

  test("the keyboard's focus is never lost, and a menu stays where it is put", async (t) => {
    const page = await open(t, WON, "&mode=edit");
    const hasFocus = () =>
      page.until(() => document.activeElement !== document.body && document.activeElement.getClientRects().length);
    await page.focus("#done");
    await page.keys("RETURN");
    await page.headline("in 9 plies");
    await hasFocus();
    await page.focus("#last");
    await page.keys("RETURN");
    await page.headline("Red wins by");
    await page.shows("#last:focus");
    await page.keys("HOME");
    await page.headline("in 9 plies");
    assert.equal((await page.texts("#moves button:not([tabindex='-1']), #line button:not([tabindex='-1'])")).length, 2);
    await page.focus("#moves button");
    await page.keys("ARROW_DOWN", "RETURN");
    await page.headline("Draw");
    await hasFocus();
    await page.set("#examples", "KNKB");
    await page.headline("Red wins in");
    assert.equal(await page.value("#examples"), "KNKB");
  });

  test("markup in a link or a paste stays text", async (t) => {
    const markup = '<img src=x onerror="window.ran=1"><b>bold</b>';
    const page = await open(t, markup.replace("</b>", ""));
    await page.shows("#error", "<img src=x");
    for (const text of [markup, `${WON} moves <b>bold`, WON.replace("5N3", "5<b>N3")]) {
      await page.paste(WON);
      await page.lacks("#error .note");
      await page.paste(text);
      await page.shows("#error .note");
      assert.deepEqual(await page.texts("main img, main b"), []);
    }
    assert.equal(await page.run(() => window.ran ?? null), null);
    await page.shows("html:has(meta[content*=\"require-trusted-types-for 'script'\"])");
  });

  test("in Chinese the refusals are Chinese, with squares as the board labels them", async (t) => {
    const page = await open(t, WON, "", CHINESE);
    await page.headline("红方 5 步胜");
    assert.equal((await page.texts("#moves .name"))[0], "马四退六");
    const refusals = [
      ["4k4/9/9/9/9/9/9/9/9/4K4 红先", "将帅不能照面"],
      [`https://www.chessdb.cn/query/?${ILLEGAL}%20b`, "红仕不可能走到红方五路第 5 行"],
      ["3k5/9/9/9/9/9/9/9/4K4 w", "无法读取"],
      [`${WON} moves 车一进一`, "第 1 着"],
      ["", "无法读取"],
    ];
    for (const [text, said] of refusals) {
      await page.paste(WON);
      await page.lacks("#error .note");
      await page.paste(text);
      await page.shows("#error", said);
      assert.doesNotMatch((await page.texts("#error"))[0], /[a-z]{3,} [a-z]{2,}/);
    }
    assert.ok(["五", "5", "10"].every(Set.prototype.has, new Set(await page.texts(".coordinate"))));
  });

  test("the language of a link is remembered", async (t) => {
    const page = await open(t, WON, "&lang=zh");
    await page.headline("红方");
    await page.reload();
    await page.headline("红方");
  });

  test("a missing table is no draw, and a repetition gets its verdict", async (t) => {
    const page = await open(t, "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w moves i8i9 e9e8 i9i8 e8e9");
    await page.headline("Not in the tables");
    await page.shows("#notes", /about [\d.]+ [MG]B and about \d+ \w+/);
    await page.shows("#notes", "Red loses by perpetual check");
    assert.deepEqual(await page.texts("#moves .value"), []);
    if (backEnd === "server") await page.shows("#notes code", "canju generate K");
  });
});
