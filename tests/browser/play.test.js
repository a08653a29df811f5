// Playing against the table: grades, and the ways in which a game ends.

import assert from "node:assert/strict";
import { test } from "node:test";
import { holdTheDraw } from "./harness/defender.js";
import { probe, WON, withBothBackEnds } from "./harness/index.js";

const ROOKS = "3k5/9/9/9/8r/9/9/9/R8/4K4 w";
const PLAY = "&mode=play";

withBothBackEnds((open) => {
  test("the table answers a player, who can take a mistake back and win; the verdict waits to be asked for", async (t) => {
    const page = await open(t, WON);
    await page.headline("in 9 plies");
    await page.mode("play");
    await page.headline("Your move");
    assert.deepEqual(await page.texts("#moves button, .arrow"), []);
    await page.move("e1e0");
    await page.shows("#notes", /lets the win slip.*Better was f7d6/);
    await page.seesWithBoard("#notes .note");
    await page.click("#back");
    await page.hasPlayed(0);
    await page.move("f7d6");
    await page.shows("#notes", "That was the only move");
    await page.click("#undo");
    await page.hasPlayed(0);
    await page.click("#reveal");
    for (let plies = 9; plies > 0; plies -= 2) {
      await page.headline(`in ${plies} pl`);
      await page.move((await probe(page)).best);
    }
    await page.headline("Red wins by");
  });

  test("perpetual check is warned of, and then loses", async (t) => {
    const page = await open(t, `${ROOKS} moves a1a9 d9d8 a9a8 d8d9 a8a9 d9d8 a9a8 d8d9`, PLAY);
    await page.shows("#notes", "Keep it up, and you lose");
    await page.shows("#notes", "If it comes a third time, Red loses by perpetual check");
    await page.move("a8a9");
    await page.headline("Red loses by perpetual check");
    await page.lacks("#notes", "best move");
    await page.tap("e0", "e1");
    assert.equal((await page.played()).length, 9);
  });

  test("a repetition with no foul draws, and Play then starts a new game", async (t) => {
    const page = await open(t, `${ROOKS} moves a1a2 i5i6 a2a1 i6i5 a1a2 i5i6 a2a1`);
    await page.shows("#notes", "If it comes a third time, the game is drawn");
    await page.tap("i6", "i5");
    await page.headline("Drawn by repetition");
    await page.mode("play");
    await page.headline("Your move");
    await page.hasPlayed(0);
  });

  test("the move limit ends a game, and is shown where it decides", async (t) => {
    const page = await open(t, `${ROOKS} - - 118 90`, PLAY);
    await page.headline("Your move");
    await page.move("a1a2");
    await page.headline("Drawn: 120 plies without a capture");
    await page.paste(`${WON} - - 118 90`);
    await page.headline("Draw: the move limit comes first");
    await page.set("#limit", "0");
    await page.headline("Red wins in 9 plies");
  });

  test("the attacker tests a defence, and a draw that has been held ends the game", async (t) => {
    const page = await open(t, "4k4/9/9/9/2b6/9/9/N8/9/3K5 b", `${PLAY}&side=black`);
    await page.headline("Your move");
    const chances = await holdTheDraw(page);
    assert.ok(chances >= 3, `the defender could go wrong in ${chances} turns`);
    await page.headline(/Drawn: the draw has been held for 20 moves|Drawn by repetition/);
    await page.mode("analyse");
    await page.click("#back");
    await page.click("#moves button");
    await page.mode("play");
    await page.headline("Your move");
  });

  test("with no table the page says that nobody answers", async (t) => {
    const page = await open(t, "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w", PLAY);
    await page.shows("#notes", "There is no table to answer you");
    await page.shows("#hint[aria-disabled=true]");
  });
});
