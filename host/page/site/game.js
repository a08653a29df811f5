// What happens on the board: showing a game, moving in it, and setting one up.

import { writeAddress } from "./address.js";
import { backend } from "./backend.js";
import { Editor } from "./editor.js";
import { turnOf } from "./fen.js";
import { state, update } from "./state.js";

/** @import { State } from "./state.js" */
/** @import { Grade, Mode, Move, Refusal } from "./types.js" */

export const FIRST_POSITION = { material: "KRCKR", fen: "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w" };
const REPLY_DELAY_MS = 350;
/** The plies for which a draw must be held to end a game, and an exercise. */
export const HOLD = { game: 40, drill: 20 };

/** Numbers the requests, so that a late answer never replaces a newer one. */
let latest = 0;

export const cursor = () => state.view?.played.length ?? 0;
/** @param {Grade | null} grade */
export const isMistake = (grade) => grade?.kind === "Loses" || grade?.kind === "LosesTheWin";
/** @param {string} start @param {Move[]} moves */
export const withMoves = (start, moves) => [start, "moves", ...moves.map((move) => move.iccs)].join(" ");

/** @param {Refusal} refusal @param {() => unknown} retry @param {string} [text] */
export const fail = (refusal, retry, text) => update({ failure: { refusal, retry, text } });

/**
 * Shows the position that a text leads to, and says whether it has.
 * @param {string} text
 * @param {{ changed?: Partial<State>, how?: "push" | "replace", isGraded?: boolean }} options
 * `changed` takes effect with it. Its `game` may go on past the position.
 * @returns {Promise<boolean>}
 */
export async function show(text, options = {}) {
  const { changed = {}, how = "push", isGraded = false } = options;
  const request = ++latest;
  const { metric, limit, mode, drill } = { ...state, ...changed };
  const hold = mode === "play" ? HOLD[drill ? "drill" : "game"] : 0;
  const parameters = { fen: text, metric, limit: `${limit}`, hold: `${hold}`, grade: isGraded ? "1" : "" };
  const view = await backend.ask("position", parameters);
  if (request !== latest) return false;
  if ("error" in view) {
    fail(view, () => show(text, options), text);
    return false;
  }
  const grade = isGraded ? { grade: view.grade ?? null } : {};
  update({
    view,
    game: view.played,
    editor: null,
    selected: null,
    hinting: false,
    failure: null,
    ...changed,
    ...grade,
  });
  writeAddress(how);
  answer();
  return true;
}

/** Starts afresh from a position. @param {string} text @param {Partial<State>} changed */
export const load = (text, changed = {}) =>
  show(text, { changed: { mode: "analyse", drill: null, grade: null, notice: null, ...changed } });

/** Asks again about the position on the board. @param {Partial<State>} changed */
export async function refresh(changed = {}) {
  const { view, game, editor } = state;
  if (!view || editor) return update(changed);
  await show(withMoves(view.start, view.played), { changed: { game, ...changed }, how: "replace" });
}

/** The game, and then the best line if the board is at the game's end. @returns {Move[]} */
export function wholeLine() {
  const { view, game, mode } = state;
  const isAtEnd = view && !view.end && cursor() === game.length;
  const ahead = isAtEnd && mode !== "play" && mode !== "file" ? view.line : [];
  return [...game, ...ahead.map((move) => ({ ...move, best: true }))];
}

/** A line that is stepped into is kept: one worked out afresh at each step might never leave a trap. @param {number} index */
export function jump(index) {
  const line = wholeLine();
  const from = cursor();
  if (!state.view || index < 0 || index > line.length || index === from) return;
  const changed = {
    game: index > from ? line : state.game,
    arriving: index === from + 1 ? line[from] : null,
    grade: null,
  };
  show(withMoves(state.view.start, line.slice(0, index)), { changed });
}

/** @param {Move} move @param {{ dragged?: boolean, byTable?: boolean }} how */
export function play(move, { dragged, byTable } = {}) {
  const { view, game, mode } = state;
  if (!view) return;
  const follows = mode !== "play" && game[cursor()]?.iccs === move.iccs;
  show(withMoves(view.start, [...view.played, move]), {
    changed: { arriving: dragged ? null : move, ...(follows ? { game } : {}) },
    // Back then leads to the player's last turn, and not to a position that the table leaves at once.
    how: byTable ? "replace" : "push",
    isGraded: mode === "play" && !byTable,
  });
}

/** Whether a move may be made on the board now. */
export function mayMove() {
  const { view, mode, drill, grade } = state;
  if (!view || mode !== "play") return Boolean(view);
  // Without a table, the player moves for both sides.
  const isOwnTurn = turnOf(view.fen) === state.human || !view.reply;
  return isOwnTurn && !view.end && !(drill && isMistake(grade));
}

/** Lets the table move, if it is its turn and the board stays as it is for a moment. */
function answer() {
  const { view, mode, human, drill, grade, game } = state;
  const reply = view?.moves.find((move) => move.iccs === view.reply);
  if (!view || !reply || mode !== "play" || turnOf(view.fen) === human || view.end) return;
  if (cursor() < game.length || (drill && isMistake(grade))) return;
  const request = latest;
  setTimeout(() => request === latest && play(reply, { byTable: true }), REPLY_DELAY_MS);
}

/** Takes back the player's last move. */
export function undo() {
  const { view, human } = state;
  if (!view) return;
  const index = Math.max(0, cursor() - (turnOf(view.fen) === human ? 2 : 1));
  show(withMoves(view.start, view.played.slice(0, index)), { changed: { grade: null } });
}

/** @param {string | null} square @param {{ dragged?: boolean }} [how] */
export function choose(square, how) {
  const { editor, view, selected } = state;
  if (editor) return void edit(() => editor.choose(square));
  if (!view || !mayMove()) return;
  const move = view.moves.find(({ iccs }) => iccs === `${selected}${square}`);
  if (move) return play(move, how);
  const isMovable = view.moves.some(({ iccs }) => iccs.slice(0, 2) === square);
  update({ selected: isMovable && !how?.dragged ? square : null });
}

/** Changes the position being set up, and asks whether it is legal. @param {() => unknown} change */
export async function edit(change) {
  const { editor } = state;
  if (!editor) return;
  change();
  const { fen } = editor;
  update({ failure: null });
  writeAddress("replace");
  const reply = await backend.ask("diagram", { fen });
  if (state.editor !== editor || editor.fen !== fen) return;
  editor.refusal = "error" in reply ? reply : null;
  update();
}

/** Opens any text in Set up, as far as it has a board. @param {string} text @param {"push" | "replace"} how */
export function setUp(text, how = "push") {
  latest++;
  update({ mode: "edit", editor: new Editor(text), drill: null, failure: null });
  writeAddress(how);
  return edit(() => {});
}

/** @param {Mode} mode */
export function setMode(mode) {
  const { editor, view, game } = state;
  if (mode === state.mode) return;
  if (mode === "edit") return void setUp(view?.fen ?? FIRST_POSITION.fen);
  const isKept = view && (!editor || editor.fen === view.fen);
  const fen = isKept ? view.fen : (editor?.fen ?? FIRST_POSITION.fen);
  const human = turnOf(fen);
  /** @type {Partial<State>} */
  const own = mode === "play" ? { human, flipped: human === "black" } : isKept ? { game } : {};
  show(isKept ? withMoves(view.start, view.played) : fen, { changed: { mode, drill: null, grade: null, ...own } });
}

/** @param {string} material */
export async function showLongest(material) {
  const reply = await backend.ask("longest", { material, metric: state.metric });
  if (!("error" in reply)) return load(reply.fen);
  fail(reply, () => showLongest(material));
  return false;
}
