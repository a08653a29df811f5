// Playing against the table: grades, the ways in which a game ends, and exercises.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  centre,
  click,
  DESKTOP,
  hasFen,
  hasPlayed,
  headline,
  isOver,
  mode,
  move,
  played,
  probe,
  shows,
  WON,
  withBothBackEnds,
} from "./harness.js";

const ROOKS = "3k5/9/9/9/8r/9/9/9/R8/4K4 w";
const PLAY = "&mode=play";

/** The rank of Black's king. */
const kingsRank = async (page) =>
  9 - (await page.inputValue("#fen")).split("/").findIndex((rank) => rank.includes("k"));

/** Holds a draw, with no capture, on the squares that it left longest ago. */
async function holdTheDraw(page) {
  const visited = [];
  const isEmpty = async (square) => (await page.getAttribute(`#squares [value=${square}]`, "aria-label")) === square;
  while (!(await isOver(page))) {
    const draws = [];
    for (const { move, result } of (await probe(page)).moves) {
      if (result === "draw" && (await isEmpty(move.slice(2)))) draws.push(move);
    }
    const [choice] = draws.sort((a, b) => visited.lastIndexOf(a.slice(2)) - visited.lastIndexOf(b.slice(2)));
    visited.push(choice.slice(0, 2));
    await move(page, choice);
  }
}

withBothBackEnds((open) => {
  test("the table answers a player, who can take a mistake back and win", async (t) => {
    const page = await open(t, WON);
    await headline(page, "in 9 plies");
    await mode(page, "play");
    assert.equal(await page.locator("#moves").isVisible(), false);
    assert.equal(await page.locator(".arrow").count(), 0);
    await move(page, "e1e0");
    await shows(page, "#notes", /lets the win slip.*Better was f7d6/);
    await page.click("#undo");
    for (let plies = 9; plies > 0; plies -= 2) {
      await headline(page, `in ${plies} pl`);
      const { best } = await probe(page);
      await page.mouse.move(...(await centre(page, best.slice(0, 2))));
      await page.mouse.down();
      await page.mouse.move(...(await centre(page, best.slice(2))), { steps: 3 });
      await page.mouse.up();
      if (plies === 9) await shows(page, "#notes", "That was the only move");
    }
    await headline(page, "Red wins by");
  });

  test("perpetual check is warned of, and then loses", async (t) => {
    const page = await open(t, ROOKS, DESKTOP, PLAY);
    await shows(page, "#notes", "You play Red");
    const grades = [];
    for (let rank = 1; !(await isOver(page)); ) {
      assert.ok(grades.length < 8, "the game goes on");
      const next = await kingsRank(page);
      await move(page, `a${rank}a${next}`);
      rank = next;
      grades.push(await page.textContent("#notes"));
    }
    assert.equal(await page.textContent("#headline"), "Red loses by perpetual check");
    assert.ok(
      grades.some((it) => /Keep it up, and you lose/.test(it)),
      grades.join("\n"),
    );
    assert.doesNotMatch(grades.at(-1), /best move/);
    const plies = (await played(page)).length;
    await click(page, "e0", "e1");
    assert.equal((await played(page)).length, plies);
  });

  test("a repetition with no foul draws", async (t) => {
    const page = await open(t, `${ROOKS} moves a1a2 i5i6 a2a1 i6i5 a1a2 i5i6 a2a1`);
    await shows(page, "#notes", "If it comes a third time, the game is drawn");
    await click(page, "i6", "i5");
    await headline(page, "Drawn by repetition");
  });

  test("the move limit ends a game, and is shown where it decides", async (t) => {
    const page = await open(t, `${ROOKS} - - 118 90`, DESKTOP, PLAY);
    await headline(page, "Draw");
    await move(page, "a1a2");
    await headline(page, "Drawn: 120 plies without a capture");

    const late = await open(t, `${WON} - - 118 90`);
    await headline(late, "Draw: the move limit comes first");
    await late.selectOption("#limit", "0");
    await headline(late, "Red wins in 9 plies");
  });

  test("a draw that has been held ends the game", async (t) => {
    const page = await open(t, "4k4/9/9/9/2b6/9/9/N8/9/3K5 w", DESKTOP, PLAY);
    await headline(page, "Draw");
    await holdTheDraw(page);
    assert.equal(await page.textContent("#headline"), "Drawn: the draw has been held for 20 moves");
  });

  test("the classic endings are found by name, with their values", async (t) => {
    const page = await open(t, WON);
    await headline(page, "in 9 plies");
    await mode(page, "learn");
    await page.locator("#endings button").nth(500).waitFor({ state: "attached" });
    await page.fill("#search", "KNKA");
    const row = page.locator("#endings button", { hasText: /Horse v\. advisor ·/ }).first();
    const value = await row.locator(".value").textContent();
    assert.match(value, /Red wins in \d+ plies/);
    await row.click();
    await shows(page, "#detail", "KNKA");
    await headline(page, value);
    await page.fill("#search", "没有这个");
    await shows(page, "#endings", "No ending has that");
  });

  test("an exercise shows a wrong move's refutation, and progress is remembered", async (t) => {
    const page = await open(t, WON, DESKTOP, "&mode=learn");
    await page.selectOption("#drill-material", "KNKB");
    await page.click("#practise");
    await shows(page, "#notes", "to play and win");
    const start = await page.inputValue("#fen");
    const wrong = (await probe(page)).moves.at(-1).move;
    await click(page, wrong.slice(0, 2), wrong.slice(2));
    await shows(page, "#notes", /lets the win slip.*The refutation: [a-i]\d[a-i]\d/);
    await page.click("#again");
    await hasFen(page, start);

    await page.click("#next");
    await page.waitForURL(/exercise=KNKB,win,1,2/);
    await hasPlayed(page, 0);
    while (!(await isOver(page))) await move(page, (await probe(page)).best);
    await shows(page, "#notes", "Solved! 1 of 2 right at the first try");
    await page.reload();
    await shows(page, "#notes", "Solved! 1 of 2 right at the first try");
  });

  test("an exercise can be to hold the draw", async (t) => {
    const page = await open(t, WON, DESKTOP, "&mode=learn");
    await page.selectOption("#drill-material", "KNKB");
    await page.selectOption("#drill-task", "draw");
    await page.click("#practise");
    await shows(page, "#notes", "Black to hold the draw for 10 moves");
    assert.ok((await probe(page)).moves.some((it) => it.result === "loss"));
    await holdTheDraw(page);
    await shows(page, "#notes", "Solved! 1 of 1");
  });
});
