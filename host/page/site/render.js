// Draws the whole page from its state.

import { Board, drawPiece } from "./board.js";
import { button, byId, control, html, replace, say, svg } from "./dom.js";
import { opponent, readBoard, turnOf } from "./fen.js";
import { renderFile } from "./files.js";
import { choose, cursor, edit, isMistake, jump, play, wholeLine } from "./game.js";
import { renderLearning } from "./learn.js";
import { failureNotes, notes } from "./notes.js";
import { moveList, record, verdict } from "./panel.js";
import { Squares } from "./squares.js";
import { notation, settings, state, update, words } from "./state.js";
import { renderTables } from "./tables.js";

/** @import { Editor } from "./editor.js" */
/** @import { View } from "./types.js" */

const board = new Board(/** @type {SVGSVGElement} */ (document.querySelector("#board")), choose);
const squares = new Squares(byId("squares"), choose, press);

/** A key on a square. In Set up, a piece's letter puts it there. @param {string} square @param {string} key */
function press(square, key) {
  const { editor } = state;
  const tool = /^[kabrncp]$/i.test(key) ? key : /^(Delete|Backspace)$/.test(key) && "erase";
  if (editor && tool) edit(() => editor.put(square, tool));
  if (key === "Escape" && editor) editor.selected = null;
  if (key === "Escape") update({ selected: null });
  return Boolean(editor && tool);
}

/** Shows an arrow: for this move, or else for the one that the page should show now. @param {string} [move] */
function pointAt(move) {
  const { view, editor, mode, hinting, selected, drill, grade } = state;
  const isSecret = mode === "play" && !hinting && !(drill && isMistake(grade));
  board.point(move ?? (editor || selected || isSecret || view?.end ? undefined : view?.reply));
}

function renderBoard() {
  const { view, editor, mode, flipped, arriving } = state;
  const text = words();
  const selected = (editor ?? state).selected;
  const pieces = editor?.pieces ?? readBoard(view?.fen ?? "");
  const moves = editor ? [] : (view?.moves ?? []).filter(({ iccs }) => iccs.slice(0, 2) === selected);
  const targets = moves.map((move) => ({ ...(mode === "play" ? {} : move), square: move.iccs.slice(2) }));
  const alarms = editor ? (editor.refusal?.illegal?.squares ?? []) : view?.check ? [view.check] : [];
  const last = editor ? undefined : view?.played.at(-1);
  board.draw({
    pieces,
    flipped,
    letters: settings.letters,
    notation: notation(),
    selected,
    targets,
    alarms,
    last: last?.iccs,
  });
  pointAt();
  if (arriving) board.slide(arriving.iccs);
  state.arriving = null;

  squares.label(flipped, (square) => {
    const letter = pieces.get(square);
    const target = targets.find((it) => it.square === square);
    const value = target?.result && text.value(target.result, target.plies);
    const parts = [
      square,
      letter && text.piece(letter),
      square === selected && text.pickedUp,
      target && text.target,
      value,
    ];
    return parts.filter(Boolean).join(", ");
  });
  const carried = selected && pieces.get(selected);
  if (carried) say("announcement", `${text.piece(carried)} ${selected}, ${text.pickedUp}`);
  else say("announcement", view && last ? text.played(opponent(turnOf(view.fen)), last[notation()]) : "");
}

/** @param {Editor} editor */
function renderEditor(editor) {
  const text = words();
  const tools = [..."KABRNCP", "carry", ..."kabrncp", "erase"].map((tool) => {
    const isPiece = tool.length === 1;
    const label = isPiece ? text.piece(tool) : text[tool === "carry" ? "carry" : "erase"];
    const face = isPiece ? svg("svg", { viewBox: "-48 -47 96 96" }, drawPiece(tool, settings.letters)) : label;
    const click = () => {
      Object.assign(editor, { tool, selected: null });
      update();
    };
    return button({ value: tool, "aria-label": label, "aria-pressed": tool === editor.tool, click }, face);
  });
  replace("palette", tools);
  control("turn").value = editor.turn;
  control("done").disabled = Boolean(editor.refusal);
}

/** @param {View} view */
function renderGame(view) {
  const text = words();
  const line = wholeLine();
  replace("moves", moveList(view, play, pointAt));
  byId("moves").scrollTop = 0;
  say("moves-title", view.result ? text.moves : text.legal);
  const isBest = line.at(-1)?.best && line.slice(cursor()).every((move) => move.best);
  say("line-title", isBest ? text.line : text.game);
  replace("line", record(view.start, line, cursor(), jump));
  const current = /** @type {HTMLElement | null} */ (byId("line").querySelector("[aria-current=true]"));
  byId("line").scrollTop = (current?.offsetTop ?? 0) - 40;
  for (const id of ["first", "back", "undo"]) control(id).disabled = cursor() === 0;
  for (const id of ["last", "forward"]) control(id).disabled = cursor() === line.length;
  byId("swap").hidden = Boolean(state.drill);
}

/** The words that change only with the settings and the tables. */
function renderLabels() {
  const text = words();
  const word = (/** @type {string | undefined} */ key) => String(text[/** @type {keyof typeof text} */ (key)]);
  const all = (/** @type {string} */ selector) =>
    /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));
  document.documentElement.lang = settings.language === "zh" ? "zh-Hans" : "en";
  for (const element of all("[data-text]")) {
    if (element.textContent !== word(element.dataset.text)) element.textContent = word(element.dataset.text);
  }
  for (const element of all("[data-label]")) element.title = element.ariaLabel = word(element.dataset.label);
  for (const element of all("[data-modes]")) element.hidden = !element.dataset.modes?.split(" ").includes(state.mode);
  for (const tab of all("#modes button")) tab.ariaPressed = String(tab.getAttribute("value") === state.mode);
  byId("squares").ariaLabel = state.editor ? text.boardInSetUp : text.board;
  control("fen").placeholder = text.fen;
  control("search").placeholder = text.search;
  say("glyphs", settings.letters ? text.glyphs : text.letters);
  control("notation").value = notation();
  control("metric").value = state.metric;
  const limits = [...new Set([120, 100, state.limit, 0])];
  replace(
    "limit",
    limits.map((plies) => html("option", { value: plies }, text.limit(plies))),
  );
  control("limit").value = `${state.limit}`;
  const options = state.tables.map((name) => html("option", { value: name }, text.describe(name)));
  replace("examples", [html("option", { value: "" }, text.examples), ...options]);
  control("examples").disabled = options.length === 0;
}

export function render() {
  const { view, editor, mode, failure } = state;
  const text = words();
  renderLabels();
  const waiting = { winner: null, headline: failure ? text.noPosition : "…", detail: "" };
  const editing = { winner: null, headline: text.editing, detail: text.editHelp };
  const summary = editor ? editing : view ? verdict(view) : waiting;
  byId("verdict").className = summary.winner ?? "";
  say("headline", summary.headline);
  say("detail", summary.detail);
  replace("notes", notes());
  replace("error", failure ? failureNotes(failure) : []);
  // A text that was refused stays in the box, to be corrected.
  if (document.activeElement !== byId("fen") || !failure)
    control("fen").value = failure?.text ?? (editor ?? view)?.fen ?? "";

  if (editor) renderEditor(editor);
  else if (view) renderGame(view);
  if (mode === "learn") renderLearning();
  if (mode === "file") renderFile();
  if (mode === "tables") renderTables();
  renderBoard();
}
