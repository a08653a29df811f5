// The board: analysing, setting up, links and the keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  centre,
  click,
  DESKTOP,
  hasFen,
  hasPlayed,
  headline,
  mode,
  PHONE,
  paste,
  shows,
  WON,
  withBothBackEnds,
} from "./harness.js";

withBothBackEnds((open, backEnd) => {
  test("every move is listed with its result and distance", async (t) => {
    const page = await open(t, WON);
    await headline(page, "Red wins in 9 plies");
    assert.deepEqual(await page.locator("#moves .value").allTextContents(), ["Win in 9", ...Array(10).fill("Draw")]);
    assert.equal(await page.locator("#moves .name").first().textContent(), "f7d6");
    assert.equal(await page.locator("#moves .remark").first().textContent(), "only move");
    await click(page, "f7");
    assert.equal(await page.locator(".target.win").getAttribute("data-square"), "d6");
    await page.locator("#moves button").nth(1).click();
    await headline(page, "Draw");
  });

  test("the best line steps forward to its end, and back", async (t) => {
    const page = await open(t, WON);
    await headline(page, "in 9 plies");
    assert.equal(await page.locator("#line button").count(), 9);
    await page.click("#forward");
    await headline(page, "in 8 plies");
    await page.keyboard.press("ArrowRight");
    await headline(page, "in 7 plies");
    await page.click("#last");
    await headline(page, /Red wins by (check|stale)mate/);
    await page.click("#back");
    await headline(page, "in 1 ply");
    await page.click("#first");
    await headline(page, "in 9 plies");
  });

  test("a position is set up piece by piece, and outlasts a reload even while it is illegal", async (t) => {
    const page = await open(t, "3k5/9/9/9/9/5n2R/9/9/9/5K3 b");
    await headline(page, "Red wins in 10 plies");
    await mode(page, "edit");
    await page.click("#clear");
    await click(page, "e0", "e1");
    await page.click("#palette [aria-label='Red horse']");
    await click(page, "f7");
    await page.click("#palette [aria-label='Black elephant']");
    await click(page, "c6");
    await shows(page, "#notes", "Black elephant on c6");
    await page.reload();
    await shows(page, "#notes", "Black elephant on c6");
    assert.equal(await page.locator(".alarm").getAttribute("data-square"), "c6");
    await click(page, "c6", "c5");
    await page.selectOption("#turn", "red");
    await page.click("#done");
    await headline(page, "Red wins in 9 plies");
    assert.equal(await page.inputValue("#fen"), WON);
  });

  test("Back and Forward go through the positions", async (t) => {
    const page = await open(t, WON);
    await headline(page, "in 9 plies");
    await click(page, "f7", "d6");
    await headline(page, "in 8 plies");
    await paste(page, "3k5/9/9/9/9/5n2R/9/9/9/5K3 b");
    await headline(page, "in 10 plies");
    await page.goBack();
    await headline(page, "in 8 plies");
    await page.goBack();
    await headline(page, "in 9 plies");
    await page.goForward();
    await headline(page, "in 8 plies");
  });

  test("a link carries the moves and the mode", async (t) => {
    const page = await open(t, null, { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] });
    await page.locator("#line-title:not(:text('…'))").waitFor();
    await paste(page, "https://www.chessdb.cn/query/?3k5/9/5H3/9/2e6/9/9/9/4K4/9_r");
    await headline(page, "in 9 plies");
    await mode(page, "play");
    await click(page, "f7", "d6");
    await hasPlayed(page, 2);
    await page.click("#share");
    await shows(page, "#share", "Copied");
    const friend = await page.context().newPage();
    await friend.goto(await page.evaluate(() => navigator.clipboard.readText()));
    await headline(friend, "in 7 plies");
    await shows(friend, "#notes", "You play Red");
    await friend.click("#undo");
    await hasFen(friend, WON);
  });

  test("a refused position opens in Set up, to be corrected", async (t) => {
    const page = await open(t, "3k5/9/5N3/2b6/9/9/9/9/4K4/9 w");
    await shows(page, "#error", "Black elephant on c6");
    await page.click("#correct");
    await shows(page, "#notes", "Black elephant on c6");
    await click(page, "c6", "c5");
    await page.click("#done");
    await headline(page, "Red wins in 9 plies");

    await paste(page, "no position at all");
    await page.click("#correct");
    await headline(page, "Set up a position");
    await paste(page, "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w");
    await shows(page, "#notes", "No table can hold this many pieces");
    await page.click("#notes button:text('Classic endings')");
    await page.locator("#endings button").first().waitFor();
  });

  test("the keyboard moves and sets up, and a screen reader has the squares, the move and the verdict", async (t) => {
    const page = await open(t, WON);
    const keys = async (...names) => {
      for (const name of names) await page.keyboard.press(name);
    };
    const focus = () =>
      page.evaluate(() => ({
        name: document.activeElement.ariaLabel,
        ring: getComputedStyle(document.activeElement).outlineStyle,
      }));
    await headline(page, "in 9 plies");
    await keys("Tab", "Tab", "Tab");
    assert.deepEqual(await focus(), { name: "e1, Red king", ring: "solid" });
    await keys("ArrowRight", ...Array(6).fill("ArrowUp"), "Enter");
    await shows(page, "#announcement[aria-live]", "Red horse f7, picked up");
    await keys("ArrowLeft", "ArrowLeft", "ArrowDown");
    assert.equal((await focus()).name, "d6, can move here, Win in 9");
    await keys("Space");
    await shows(page, "#announcement[aria-live]", "Red played f7d6");
    await shows(page, "#verdict[aria-live]", "in 8 plies");
    assert.equal(await page.getByRole("grid").getByRole("button", { name: "d6, Red horse" }).count(), 1);

    await page.press("#modes [value=edit]", "Enter");
    await page.focus("#squares [tabindex='0']");
    await keys("Delete", "Home", "R", "ArrowRight", "n");
    await hasFen(page, "3k5/9/9/Rn7/2b6/9/9/9/4K4/9 b");
  });

  test("markup in a link or a paste stays text", async (t) => {
    const markup = '<img src=x onerror="window.ran=1"><b>bold</b>';
    const page = await open(t, markup.replace("</b>", ""));
    await shows(page, "#error", "<img src=x");
    for (const text of [markup, `${WON} moves <b>bold`, WON.replace("5N3", "5<b>N3")]) {
      await paste(page, WON);
      await page.locator("#error:empty").waitFor({ state: "attached" });
      await paste(page, text);
      await page.locator("#error .note").waitFor();
      assert.equal(await page.locator("main img, main b").count(), 0);
    }
    assert.equal(await page.evaluate(() => window.ran), undefined);
    // Even a slip in the page's own code could not turn a string into elements.
    await assert.rejects(
      page.evaluate(() => Object.assign(document.body, { innerHTML: "<b>" })),
      /TrustedHTML/,
    );
  });

  test("it works by touch on a phone, in Chinese", async (t) => {
    const page = await open(t, WON, { ...PHONE, locale: "zh-CN" });
    await headline(page, "红方 9 步胜");
    assert.equal(await page.locator("#moves .name").first().textContent(), "马四退六");
    await page.touchscreen.tap(...(await centre(page, "f7")));
    await page.touchscreen.tap(...(await centre(page, "d6")));
    await headline(page, "红方 8 步胜");
    await paste(page, "4k4/9/9/9/9/9/9/9/9/4K4 w");
    await shows(page, "#error", "将帅不能照面");
  });

  test("a missing table is no draw, and a repetition gets its verdict", async (t) => {
    const page = await open(t, "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w moves i8i9 e9e8 i9i8 e8e9");
    await headline(page, "Not in the tables");
    await shows(page, "#notes", /about [\d.]+ [MG]B and about \d+ \w+/);
    await shows(page, "#notes", "Red loses by perpetual check");
    assert.equal(await page.locator("#moves .value").count(), 0);
    if (backEnd === "server") await shows(page, "#notes code", "canju generate K");
    await page.selectOption("#examples", "KNKB");
    await shows(page, "#detail", "KNKB");
    await headline(page, "Red wins in");
  });
});

test("both languages have every phrase", async () => {
  const { en } = await import("../../host/page/site/text-en.js");
  const { zh } = await import("../../host/page/site/text-zh.js");
  const keys = (words) =>
    Object.entries(words).flatMap(([key, value]) =>
      typeof value === "object" ? keys(value).map((it) => `${key}.${it}`) : key,
    );
  assert.deepEqual(keys(zh).sort(), keys(en).sort());
  assert.equal(zh.material("KRKAABB"), "车对士象全");
});
