// A player who holds a draw.

import { probe } from "./index.js";

/** Plays to the game's end with no capture, on the squares that it left longest ago. Gives the turns in which it could have lost. */
export async function holdTheDraw(page) {
  const visited = [];
  let chances = 0;
  while (!(await page.isOver())) {
    const { moves } = await probe(page);
    const taken = await page.run(() => [...document.querySelectorAll("#board .piece")].map((it) => it.dataset.square));
    const age = ({ move }) => (taken.includes(move.slice(2)) ? 999 : visited.lastIndexOf(move.slice(2)));
    const [{ move }] = moves.filter(({ result }) => result === "draw").sort((a, b) => age(a) - age(b));
    chances += Number(moves.some(({ result }) => result === "loss"));
    visited.push(move.slice(0, 2));
    await page.move(move);
  }
  return chances;
}
