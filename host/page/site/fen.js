// Boards as the page draws and edits them. Whether one is legal is for the back end to say.

/** @import { Pieces, Side } from "./types.js" */

export const FILES = "abcdefghi";

/** Other programs' letters. @type {Record<string, string>} */
const ALIASES = { H: "N", E: "B", M: "B", G: "A", h: "n", e: "b", m: "b", g: "a" };

/** @param {string} letter */
export const isRed = (letter) => letter < "a";
/** @param {string} fen @returns {Side} */
export const turnOf = (fen) => (/\/\S*[\s_]+b(lack)?\b|黑先/.test(fen) ? "black" : "red");
/** @param {Side} side @returns {Side} */
export const opponent = (side) => (side === "red" ? "black" : "red");

/** The pieces of whatever looks like a FEN in a text, however wrong it is. @param {string} text */
export function readBoard(text) {
  /** @type {Pieces} */
  const board = new Map();
  const runs = text.normalize("NFKC").match(/[a-z\d]+(\/[a-z\d]*){3,}/gi) ?? [];
  const ranks = (runs.at(-1) ?? "").split("/").slice(-10);
  for (const [row, rank] of ranks.entries()) {
    const cells = [...rank.replace(/\d/g, (count) => ".".repeat(Number(count)))].slice(0, 9);
    for (const [column, cell] of cells.entries()) {
      const letter = ALIASES[cell] ?? cell;
      if (/[kabrncp]/i.test(letter)) board.set(FILES[column] + (9 - row), letter);
    }
  }
  return board;
}

/** @param {Pieces} board @param {Side} turn */
export function writeFen(board, turn) {
  const rank = (/** @type {string} */ digit) => [...FILES].map((file) => board.get(file + digit) ?? ".").join("");
  const ranks = [..."9876543210"].map(rank).join("/");
  return `${ranks.replace(/\.+/g, (empty) => String(empty.length))} ${turn === "red" ? "w" : "b"}`;
}
