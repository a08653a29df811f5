// A board is a Map from squares ("e0") to FEN letters. The rules stay on the server.

export const FILES = "abcdefghi";

export const isRed = (letter) => letter < "a";
export const turnOf = (fen) => (fen.endsWith("b") ? "black" : "red");
export const opponent = (side) => (side === "red" ? "black" : "red");

export function readBoard(fen) {
  const board = new Map();
  const ranks = fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(count));
  for (const [i, letter] of [...ranks.replaceAll("/", "")].entries()) {
    if (letter !== ".") board.set(FILES[i % 9] + (9 - Math.floor(i / 9)), letter);
  }
  return board;
}

export function writeFen(board, side) {
  const rank = (digit) => [...FILES].map((file) => board.get(file + digit) ?? ".").join("");
  const ranks = [..."9876543210"].map(rank).join("/");
  return `${ranks.replace(/\.+/g, (empty) => empty.length)} ${side}`;
}
