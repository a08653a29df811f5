// Setting up a position. Anything may be put anywhere; the server says what is wrong with it.

import { drawPiece } from "./board.js";
import { button, svg } from "./dom.js";
import { readBoard, writeFen } from "./fen.js";

export class Editor {
  /** A piece's letter, "carry" or "erase". */
  tool = "carry";
  selected = null;
  /** The server's reason for refusing the position, if it has. */
  refusal = null;

  constructor(fen) {
    this.pieces = readBoard(fen);
    this.side = fen.at(-1);
  }

  get fen() {
    return writeFen(this.pieces, this.side);
  }

  clear() {
    this.pieces = readBoard("3k5/9/9/9/9/9/9/9/9/4K4");
    this.selected = null;
  }

  /** Uses the tool on a square. A piece carried off the board, to `null`, is removed. */
  choose(square) {
    const { pieces, tool, selected } = this;
    this.selected = null;
    if (selected) {
      const piece = pieces.get(selected);
      pieces.delete(selected);
      if (square) pieces.set(square, piece);
    } else if (tool === "carry") {
      if (pieces.has(square)) this.selected = square;
    } else if (tool === "erase" || pieces.get(square) === tool) {
      pieces.delete(square);
    } else if (square) {
      const king = [...pieces].find(([, letter]) => letter === tool && "Kk".includes(tool));
      pieces.delete(king?.[0]);
      pieces.set(square, tool);
    }
  }

  palette(words, letters, changed) {
    return [..."KABRNCP", "carry", ..."kabrncp", "erase"].map((tool) => {
      const isPiece = tool.length === 1;
      const click = () => {
        this.tool = tool;
        this.selected = null;
        changed();
      };
      const label = isPiece ? words.piece(tool) : words[tool];
      const face = isPiece ? svg("svg", { viewBox: "-48 -47 96 96" }, drawPiece(tool, letters)) : label;
      return button({ value: tool, "aria-label": label, "aria-pressed": tool === this.tool, click }, face);
    });
  }
}
