// Setting up a position. Anything may be put anywhere; the back end says what is wrong with it.

import { changed } from "./changes.js";
import { readSketch, writeFen } from "./fen.js";
import { board, show } from "./game.js";
import { look, setLook } from "./play.js";

/** @import { Sketch } from "./fen.js" */

const BARE = "3k5/9/9/9/9/9/9/9/9/4K4";

export const editor = {
  /** A piece's letter, "carry" or "erase". */
  tool: "carry",
  /** The last clearing of the board, which can be undone until something else is done. */
  cleared: { from: "", to: "" },
};

/** Opens any text in Set up, as far as it has a board. @param {string} text */
export function setUp(text) {
  look.selected = null;
  return show({ ...board.game, mode: "edit", sketch: writeFen(readSketch(text)) });
}

/** @param {(sketch: Sketch) => unknown} change @param {"push" | "replace"} how */
export function edit(change, how = "replace") {
  const sketch = readSketch(board.game.sketch);
  change(sketch);
  look.selected = null;
  show({ ...board.game, sketch: writeFen(sketch) }, { how });
}

/** @param {string} tool */
export function chooseTool(tool) {
  editor.tool = tool;
  look.selected = null;
  changed();
}

export const canUndoClear = () => board.game.sketch === editor.cleared.to && editor.cleared.from !== editor.cleared.to;

/** Clears the board, or undoes that. */
export function clear() {
  const from = board.game.sketch;
  if (canUndoClear()) return void setUp(editor.cleared.from);
  edit((sketch) => Object.assign(sketch, { pieces: readSketch(BARE).pieces, clock: 0 }), "push");
  editor.cleared = { from, to: board.game.sketch };
}

/** Puts a piece on a square, or with "erase" takes it off. A king leaves its old square. @param {string} square @param {string} tool */
export function put(square, tool) {
  edit(({ pieces }) => {
    const king = [...pieces].find(([, letter]) => letter === tool && "Kk".includes(tool));
    pieces.delete(king?.[0] ?? square);
    if (tool !== "erase") pieces.set(square, tool);
  });
}

/** Uses the tool on a square. A piece carried off the board, to `null`, is removed. @param {string | null} square */
export function useTool(square) {
  const { pieces } = readSketch(board.game.sketch);
  const from = look.selected ?? "";
  const carried = pieces.get(from);
  if (carried) edit(({ pieces }) => pieces.delete(from) && square && pieces.set(square, carried));
  else if (square && editor.tool === "carry") setLook({ selected: pieces.has(square) ? square : null });
  else if (square) put(square, pieces.get(square) === editor.tool ? "erase" : editor.tool);
}
