// The panel of Set up.

import { canUndoClear, chooseTool, editor } from "../state/editor.js";
import { readSketch } from "../state/fen.js";
import { board } from "../state/game.js";
import { settings, words } from "../state/settings.js";
import { drawPiece } from "./board.js";
import { button, control, draw, enable, isStale, say, svg } from "./dom.js";

/** @param {string} tool */
function toolButton(tool) {
  const text = words();
  const isPiece = tool.length === 1;
  const label = isPiece ? text.piece(tool) : text[tool === "carry" ? "carry" : "erase"];
  const face = isPiece ? svg("svg", { viewBox: "-48 -47 96 96" }, drawPiece(tool, settings.letters)) : label;
  return button(
    { value: tool, "aria-label": label, "aria-pressed": tool === editor.tool, click: () => chooseTool(tool) },
    face,
  );
}

export function drawEditor() {
  const { turn, clock } = readSketch(board.game.sketch);
  draw("palette", [editor.tool], () => [..."KABRNCP", "carry", ..."kabrncp", "erase"].map(toolButton));
  control("turn").value = turn;
  if (isStale("clock", [clock]) && Number(control("clock").value || -1) !== clock) control("clock").value = `${clock}`;
  say("clear", canUndoClear() ? words().putBack : words().clear);
  enable("done", !board.illegal);
}
