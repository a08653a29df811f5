// Boards as the page draws and edits them. Whether one is legal is for the back end to say.

/** @import { Side } from "../messages.js" */
/** @import { Pieces } from "../types.js" */

/** @typedef {{ pieces: Pieces, turn: Side, clock: number }} Sketch */

export const FILES = "abcdefghi";

/** Other programs' letters. @type {Record<string, string>} */
const ALIASES = { H: "N", E: "B", M: "B", G: "A", h: "n", e: "b", m: "b", g: "a" };

/** @param {string} letter */
export const isRed = (letter) => letter < "a";
/** @param {string} fen As the back end writes it. @returns {Side} */
export const turnOf = (fen) => (fen.includes(" b") ? "black" : "red");
/** @param {Side} side @returns {Side} */
export const opponent = (side) => (side === "red" ? "black" : "red");

/** Whatever looks like a FEN in a text or a link, however wrong it is. @param {string} text @returns {Sketch} */
export function readSketch(text) {
  const plain = text
    .normalize("NFKC")
    .replace(/%(25)*2f/gi, "/")
    .replace(/%(25)*20|[_+]/g, " ");
  const found = [...plain.matchAll(/[a-z\d]+(\/[a-z\d]*){3,}/gi)].at(-1);
  /** @type {Pieces} */
  const pieces = new Map();
  for (const [row, rank] of (found?.[0] ?? "").split("/").slice(-10).entries()) {
    const cells = [...rank.replace(/\d/g, (count) => ".".repeat(Number(count)))].slice(0, 9);
    for (const [column, cell] of cells.entries()) {
      const letter = ALIASES[cell] ?? cell;
      if (/[kabrncp]/i.test(letter)) pieces.set(FILES[column] + (9 - row), letter);
    }
  }
  const rest = found ? plain.slice(found.index + found[0].length) : "";
  const turn = /^\s+b(lack)?\b/i.test(rest) || /黑方?先/.test(plain) ? "black" : "red";
  return { pieces, turn, clock: Number(rest.match(/^\s+[a-z]+(?:\s+-)*\s+(\d{1,4})\b/i)?.[1] ?? 0) };
}

/** @param {Sketch} sketch */
export function writeFen({ pieces, turn, clock }) {
  const rank = (/** @type {string} */ digit) => [...FILES].map((file) => pieces.get(file + digit) ?? ".").join("");
  const ranks = [..."9876543210"].map(rank).join("/");
  const fen = `${ranks.replace(/\.+/g, (empty) => String(empty.length))} ${turn === "red" ? "w" : "b"}`;
  return clock > 0 ? `${fen} - - ${clock} 1` : fen;
}
