// The board, the verdict above it, and the buttons that step through the game.

import { choose } from "../state/actions.js";
import { put } from "../state/editor.js";
import { opponent, readSketch, turnOf } from "../state/fen.js";
import { board } from "../state/game.js";
import { isSecret, lacksLine, look, setLook, wholeLine } from "../state/play.js";
import { notation, settings, words } from "../state/settings.js";
import { work } from "../state/work.js";
import { Board } from "./board.js";
import { byId, enable, isStale, say } from "./dom.js";
import { Squares } from "./squares.js";

/** @import { Side, View } from "../messages.js" */

/** The move that the mouse has made by dragging, which then needs no sliding. */
let dragged = "";

const drawing = new Board(/** @type {SVGSVGElement} */ (document.querySelector("#board")), (square, how) => {
  dragged = how?.dragged ? `${look.selected}${square}` : "";
  choose(square, how);
  return look.selected;
});
const squares = new Squares(byId("squares"), choose, press);

/** A key on a square. In Set up, a piece's letter puts it there. @param {string} square @param {string} key */
function press(square, key) {
  const tool =
    board.game.mode === "edit" && (/^[kabrncp]$/i.test(key) ? key : /^(Delete|Backspace)$/.test(key) && "erase");
  if (tool) put(square, tool);
  if (key === "Escape") setLook({ selected: null });
  return Boolean(tool);
}

/** Shows an arrow: for this move, or else for the one that the page should show now. @param {string} [move] */
export function pointAt(move) {
  const { game, view } = board;
  const isHidden =
    game.mode === "edit" || look.selected || ((isSecret() || game.mode === "play") && look.hinted !== view);
  drawing.point(move ?? (isHidden ? undefined : view?.answer?.moves[0]?.iccs));
}

/** @type {View | null} */
let lastView = null;

function drawBoard() {
  const { game, illegal } = board;
  const { selected, isFlipped } = look;
  const view = game.mode === "edit" ? null : board.view;
  if (!isStale("board", [view, game.sketch, game.mode, illegal, selected, isFlipped, look.hinted, isSecret()])) return;
  const text = words();
  const { pieces } = readSketch(view?.fen ?? (game.mode === "edit" ? game.sketch : ""));
  const showsValues = game.mode !== "play" && !isSecret();
  const targets = (view?.legal ?? [])
    .filter(({ iccs }) => iccs.slice(0, 2) === selected)
    .map(({ iccs }) => {
      const choice = showsValues ? view?.answer?.moves.find((it) => it.iccs === iccs) : undefined;
      const label = choice?.result === "draw" ? "=" : choice?.plies ? `${text.distance(choice.plies)}` : "";
      return {
        square: iccs.slice(2),
        result: choice?.result,
        label,
        said: choice && text.value(choice.result, choice.plies),
      };
    });
  const alarms = illegal?.squares ?? (view?.check ? [view.check] : []);
  const last = view?.played.at(-1);
  drawing.draw({
    pieces,
    flipped: isFlipped,
    letters: settings.letters,
    notation: notation(),
    selected,
    targets,
    alarms,
    last: last?.iccs,
  });
  pointAt();
  const isNext = view?.start === lastView?.start && view?.played.length === (lastView?.played.length ?? 0) + 1;
  if (last && isNext && last.iccs !== dragged) drawing.slide(last.iccs);
  lastView = view;

  const nameOf = (/** @type {string} */ square) => text.square(square, notation(), isFlipped ? "black" : "red");
  squares.label(isFlipped, (square) => {
    const letter = pieces.get(square);
    const target = targets.find((it) => it.square === square);
    const parts = [
      nameOf(square),
      letter && text.piece(letter),
      square === selected && text.pickedUp,
      target && text.target,
      target?.said,
    ];
    return parts.filter(Boolean).join(", ");
  });
  const carried = selected && pieces.get(selected);
  if (carried) say("announcement", `${text.piece(carried)} ${nameOf(selected)}, ${text.pickedUp}`);
  else say("announcement", view && last ? text.played(opponent(turnOf(view.fen)), last[notation()]) : "");
}

/** @returns {{ winner?: Side | null, headline: string, detail: string }} */
function verdict() {
  const { game, view } = board;
  const text = words();
  if (game.mode === "edit") return { headline: text.editing, detail: text.editHelp };
  if (!view) return { headline: work.failure ? text.noPosition : "…", detail: "" };
  const { end, answer } = view;
  const [turn, material] = [turnOf(view.fen), text.material(view.material)];
  if (end)
    return {
      winner: "winner" in end ? end.winner : null,
      headline: text.ended(end),
      detail: `${text.gameOver} · ${material}`,
    };
  const detail = `${text.toMove(turn, Boolean(view.check))} · ${material}`;
  if (!answer)
    return {
      headline: view.trouble?.code === "missing" || view.trouble?.code === "noTable" ? text.unknown : text.noAnswer,
      detail,
    };
  if (isSecret()) return { headline: turn === game.human ? text.yourMove : text.tablesMove, detail };
  if (answer.result === "draw") return { headline: answer.cause ? text.drawnBy[answer.cause] : text.drawn, detail };
  const winner = answer.result === "win" ? turn : opponent(turn);
  if (answer.unproved) return { headline: text.unproved(winner), detail };
  if (answer.plies === null) return { winner, headline: text.winsBare(winner), detail };
  return { winner, headline: text[answer.metric === "dtc" ? "converts" : "wins"](winner, answer.plies), detail };
}

export function drawStage() {
  const { winner, headline, detail } = verdict();
  byId("verdict").className = winner ?? "";
  say("headline", headline);
  say("detail", detail);
  byId("working").hidden = work.slow.size === 0;
  drawBoard();
  const { mode, cursor } = board.game;
  for (const id of ["first", "back"]) enable(id, mode !== "edit" && cursor > 0);
  for (const id of ["last", "forward"]) enable(id, mode !== "edit" && (cursor < wholeLine().length || lacksLine()));
}
