// Setting up a position. Anything may be put anywhere; the back end says what is wrong with it.

import { readBoard, turnOf, writeFen } from "./fen.js";

/** @import { Refusal } from "./types.js" */

export class Editor {
  /** A piece's letter, "carry" or "erase". */
  tool = "carry";
  /** @type {string | null} */
  selected = null;
  /** Why the position is not legal, if it is not. @type {Refusal | null} */
  refusal = null;

  /** @param {string} text */
  constructor(text) {
    this.pieces = readBoard(text);
    this.turn = turnOf(text);
  }

  get fen() {
    return writeFen(this.pieces, this.turn);
  }

  clear() {
    this.pieces = readBoard("3k5/9/9/9/9/9/9/9/9/4K4");
    this.selected = null;
  }

  /** Puts a piece on a square, or with "erase" takes it off. A king leaves its old square. @param {string} square @param {string} tool */
  put(square, tool) {
    const king = [...this.pieces].find(([, letter]) => letter === tool && "Kk".includes(tool));
    this.pieces.delete(king?.[0] ?? square);
    if (tool !== "erase") this.pieces.set(square, tool);
  }

  /** Uses the tool on a square. A piece carried off the board, to `null`, is removed. @param {string | null} square */
  choose(square) {
    const { pieces, tool, selected } = this;
    const carried = selected && pieces.get(selected);
    this.selected = null;
    if (carried) {
      pieces.delete(selected);
      if (square) pieces.set(square, carried);
    } else if (square && tool === "carry") {
      if (pieces.has(square)) this.selected = square;
    } else if (square) {
      this.put(square, pieces.get(square) === tool ? "erase" : tool);
    }
  }
}
