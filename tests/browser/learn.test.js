// The classic endings, and exercises.

import assert from "node:assert/strict";
import { test } from "node:test";
import { holdTheDraw } from "./harness/defender.js";
import { probe, ROOK_AND_HORSE, WON, withBothBackEnds } from "./harness/index.js";

const seed = (page) => page.run(() => new URLSearchParams(location.search).get("exercise"));

/** Goes on to the next exercise, and gives its position. */
async function next(page, button = "#next") {
  const before = await seed(page);
  await page.click(button);
  await page.eventually("another exercise", async () => (await seed(page)) !== before);
  return page.value("#fen");
}

withBothBackEnds((open) => {
  async function start(t, task) {
    const page = await open(t, WON, "&mode=learn");
    await page.set("#drill-material", "KNKB");
    await page.set("#drill-task", task);
    await next(page, "#practise");
    return page;
  }

  test("the classic endings are found as players speak of them, with their values", async (t) => {
    const page = await open(t, WON, "&mode=learn");
    await page.shows("#endings li:nth-child(600)");
    await page.set("#search", "rook vs horse", "input");
    await page.shows("#endings li:first-child", "Rook v. horse");
    await page.set("#search", "馬擒單士", "input");
    await page.click("#endings li:first-child button", "一马胜单士");
    await page.shows("#detail", "KNKA");
    await page.headline((await page.texts("#endings .value"))[0]);
    await page.seesWithBoard("#endings [aria-current]");
    await page.set("#search", "没有这个", "input");
    await page.shows("#endings", "No ending has that");
  });

  test("a wrong move keeps its refutation over a reload and steps, and a double tap is one try", async (t) => {
    const page = await start(t, "win");
    await page.shows("#notes", "Red to play and win");
    await page.headline("Your move");
    const [fen, exercise] = [await page.value("#fen"), await seed(page)];
    await page.drag((await probe(page)).moves.at(-1).move);
    const isRefuted = () => page.shows("#notes", /lets the win slip.*The refutation: [a-i]\d[a-i]\d/);
    await isRefuted();
    await page.seesWithBoard("#notes .bad");
    await page.reload();
    await isRefuted();
    await page.click("#back");
    await page.hasPlayed(0);
    await page.click("#forward");
    await isRefuted();
    await page.click("#undo", "Try again", 2);
    await page.hasFen(fen);
    assert.equal(await seed(page), exercise);

    // It comes back after three others, none of which is the same.
    const others = [await next(page), await next(page), await next(page)];
    assert.equal(new Set([fen, ...others]).size, 4);
    assert.equal(await next(page), fen);
  });

  test("an exercise waits behind Learn, the line in Analyse is help, and the score is one total", async (t) => {
    const page = await start(t, "win");
    const solve = async () => {
      while (!(await page.isOver())) await page.move((await probe(page)).best);
    };
    await page.mode("learn");
    await page.headline("Your move");
    await page.lacks(".arrow");
    await page.mode("play");
    await solve();
    await page.shows("#notes", "Solved! 1 of 1 right at the first try");
    await page.mode("learn");
    await page.set("#drill-material", "KRKN");
    await next(page, "#practise");
    await page.mode("analyse");
    await page.headline("Red wins in");
    await page.mode("play");
    await solve();
    await page.shows("#notes", "Solved! 1 of 2 right at the first try");
    await page.goto(WON, "&mode=learn");
    await page.shows("#score", "1 of 2");
    await page.until(() => document.querySelector("#drill-material").value === "KRKN");
  });

  test("an exercise can be to hold the draw, and the release's score counts", async (t) => {
    const page = await start(t, "draw");
    await page.run(() => localStorage.setItem("canju.progress", '{"KNKA,win,1":{"1":true,"2":false}}'));
    await page.shows("#notes", "Black to hold the draw for 10 moves");
    assert.ok((await holdTheDraw(page)) > 0);
    await page.shows("#notes", "Solved! 2 of 3");
  });

  test("an exercise that is slow to come shows that, and gives way to a later choice", async (t) => {
    const page = await open(t, WON, "&mode=learn");
    await page.set("#drill-material", "KNKB");
    await page.hold("exercise");
    await page.click("#practise");
    await page.shows("#working");
    await page.paste(ROOK_AND_HORSE);
    await page.headline("in 10 plies");
    await page.release();
    await page.click("#forward");
    await page.hasPlayed(1);
    assert.equal(await seed(page), null);
  });
});
