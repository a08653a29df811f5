// The page's state, and what each control does to it.

import { Board } from "./board.js";
import { byId, html } from "./dom.js";
import { Editor } from "./editor.js";
import { opponent, readBoard, turnOf } from "./fen.js";
import { grade, moveList, note, notes, record, verdict } from "./panel.js";
import { LANGUAGES } from "./text.js";

const FIRST_POSITION = { material: "KRCKR", fen: "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w" };
const REPLY_DELAY_MS = 350;

const address = new URLSearchParams(location.search);
const settings = { language: navigator.language.startsWith("zh") ? "zh" : "en", letters: false, ...saved() };
if (Object.hasOwn(LANGUAGES, address.get("lang"))) settings.language = address.get("lang");

const state = {
  /** The server's description of the position on the board. */
  view: null,
  /** The game's moves, including those that have been stepped back over. */
  game: [],
  metric: address.get("metric") === "dtc" ? "dtc" : "dtm",
  /** The player's side, while playing against the table. */
  human: null,
  editor: null,
  selected: null,
  flipped: false,
  hinting: false,
  grade: null,
  /** Gives the text of the latest error, in whatever the language now is. */
  error: null,
  tables: [],
};

/** Numbers the requests, so that a late answer never replaces a newer one. */
let latest = 0;

const board = new Board(byId("board"), choose);
const words = () => LANGUAGES[settings.language] ?? LANGUAGES.en;
const notation = () => settings.notation ?? (settings.language === "zh" ? "chinese" : "iccs");
const mode = () => (state.editor ? "edit" : state.human ? "play" : "analyse");
const cursor = () => state.view.played.length;

function saved() {
  try {
    return JSON.parse(localStorage.getItem("canju"));
  } catch {
    return null;
  }
}

function configure(changes) {
  Object.assign(settings, changes);
  renderLabels();
  render();
  try {
    localStorage.setItem("canju", JSON.stringify(settings));
  } catch {
    // Where storage is blocked, the settings last as long as the page.
  }
}

async function ask(route, parameters) {
  try {
    const response = await fetch(`page/${route}`, { method: "POST", body: new URLSearchParams(parameters) });
    return await response.json();
  } catch {
    return { error: words().offline, phrase: "offline" };
  }
}

function fail(reply) {
  state.error = () => (reply.phrase ? words()[reply.phrase] : words().refusal(reply));
  byId("error").textContent = state.error();
}

const linkTo = (fen) => `?fen=${fen.replace(" ", "_")}${state.metric === "dtc" ? "&metric=dtc" : ""}`;
const withMoves = (start, moves) => [start, "moves", ...moves.map((move) => move.iccs)].join(" ");

/** Shows the position that a text leads to. `game` may go on past it. */
async function show(text, { game, slide, changes } = {}) {
  const request = ++latest;
  const view = await ask("position", { fen: text, metric: state.metric });
  if (request !== latest) return false;
  if (view.error) {
    fail(view);
    return false;
  }
  Object.assign(state, { view, game: game ?? view.played, selected: null, hinting: false, error: null }, changes);
  render();
  if (slide) board.slide(slide);
  history.replaceState(withMoves(view.start, view.played), "", linkTo(view.fen));
  return true;
}

const load = (text) => show(text, { changes: { editor: null, human: null, grade: null } });

/** The game, and then the best line if the board is at the game's end. */
function wholeLine() {
  const ahead = !state.human && cursor() === state.game.length ? state.view.line : [];
  return [...state.game, ...ahead.map((move) => ({ ...move, best: true }))];
}

/** A line that is stepped into is kept: one worked out afresh at each step might never leave a trap. */
function jump(index) {
  const [line, from] = [wholeLine(), cursor()];
  if (index < 0 || index > line.length || index === from) return;
  const game = index > from ? line : state.game;
  const slide = index === from + 1 ? line[from].iccs : null;
  return show(withMoves(state.view.start, line.slice(0, index)), { game, slide, changes: { grade: null } });
}

async function play(move, { dragged } = {}) {
  const { view, human } = state;
  const changes = human === turnOf(view.fen) ? { grade: grade(move, view.moves) } : {};
  const game = state.game[cursor()]?.iccs === move.iccs && !human ? state.game : null;
  const slide = dragged ? null : move.iccs;
  if (await show(withMoves(view.start, [...view.played, move]), { game, slide, changes })) answer();
}

/** Lets the table move, if it is its turn and the board stays as it is for a moment. */
function answer() {
  const { view, human } = state;
  const reply = view.moves.find((move) => move.iccs === view.reply);
  if (!reply || human !== opponent(turnOf(view.fen))) return;
  const request = latest;
  setTimeout(() => request === latest && state.human === human && play(reply), REPLY_DELAY_MS);
}

function choose(square, how) {
  const { editor, view, selected } = state;
  if (editor) return edit(() => editor.choose(square));
  if (!view) return;
  const move = selected && view.moves.find(({ iccs }) => iccs === selected + square);
  if (move) return play(move, how);
  const movable = view.moves.some(({ iccs }) => iccs.slice(0, 2) === square);
  state.selected = movable && !how?.dragged ? square : null;
  renderBoard();
}

/** Changes the position being set up, and asks the server whether it is legal. */
async function edit(change) {
  const { editor } = state;
  change();
  const { fen } = editor;
  render();
  const reply = await ask("position", { fen, metric: state.metric });
  if (state.editor !== editor || editor.fen !== fen) return;
  editor.refusal = reply.error ? reply : null;
  render();
}

async function setMode(next) {
  const { editor, view } = state;
  if (next === mode()) return;
  if (next === "edit") {
    latest++;
    Object.assign(state, { editor: new Editor(view?.fen ?? FIRST_POSITION.fen), human: null, error: null });
    return render();
  }
  if (editor && editor.fen !== view?.fen && !(await load(editor.fen))) return;
  if (!state.view) return;
  const human = next === "play" ? turnOf(state.view.fen) : null;
  Object.assign(state, { editor: null, human, grade: null, selected: null, hinting: false });
  if (human) Object.assign(state, { flipped: human === "black", game: state.view.played });
  render();
}

function pointAt(move) {
  const { view, editor, human, hinting, selected } = state;
  const showsBest = !editor && !selected && (!human || hinting);
  board.point(move ?? (showsBest ? view?.reply : null));
}

function renderBoard() {
  const { view, editor, selected, human, flipped } = state;
  const style = { flipped, letters: settings.letters, notation: notation() };
  if (editor) {
    board.draw({
      ...style,
      pieces: editor.pieces,
      selected: editor.selected,
      alarms: editor.refusal?.illegal?.squares,
    });
  } else {
    const targets = (view?.moves ?? [])
      .filter(({ iccs }) => iccs.slice(0, 2) === selected)
      .map((move) => ({ ...(human ? {} : move), square: move.iccs.slice(2) }));
    const alarms = view?.check ? [view.check] : [];
    board.draw({
      ...style,
      pieces: readBoard(view?.fen ?? ""),
      selected,
      targets,
      alarms,
      last: view?.played.at(-1)?.iccs,
    });
  }
  pointAt();
}

function renderGame() {
  const { view, human } = state;
  const line = wholeLine();
  const advice = state.grade
    ? note(state.grade[0], words()[state.grade[1]])
    : note("", words().youPlay(human ?? "red"));
  byId("notes").replaceChildren(...(human ? [advice] : []), ...notes(view, words()));
  byId("moves").replaceChildren(...moveList(view, words(), notation(), { play, point: pointAt }));
  byId("moves").scrollTop = 0;
  byId("moves-title").textContent = view.result ? words().moves : words().legal;
  const isBest = line.at(-1)?.best && line.slice(cursor()).every((move) => move.best);
  byId("line-title").textContent = isBest ? words().line : words().game;
  const moves = { start: view.start, moves: line, cursor: cursor() };
  byId("line").replaceChildren(...record(moves, notation(), jump));
  byId("line").scrollTop = (byId("line").querySelector("[aria-current=true]")?.offsetTop ?? 0) - 40;
  byId("first").disabled = byId("back").disabled = byId("undo").disabled = cursor() === 0;
  byId("last").disabled = byId("forward").disabled = cursor() === line.length;
}

function render() {
  const { view, editor } = state;
  for (const part of document.querySelectorAll("[data-modes]")) {
    part.hidden = !part.dataset.modes.includes(mode()) || !(view || editor);
  }
  for (const tab of byId("modes").children) tab.setAttribute("aria-pressed", tab.value === mode());
  let summary = { headline: words().editing, detail: editor ? words().editHelp : words().fen };
  if (editor) {
    byId("palette").replaceChildren(...editor.palette(words(), settings.letters, render));
    byId("notes").replaceChildren(...(editor.refusal ? [note("bad", words().refusal(editor.refusal))] : []));
    byId("turn").value = editor.side;
    byId("done").disabled = Boolean(editor.refusal);
  } else if (view) {
    summary = verdict(view, words());
    renderGame();
  }
  byId("verdict").className = summary.winner ?? "";
  byId("headline").textContent = summary.headline;
  byId("detail").textContent = summary.detail;
  byId("error").textContent = state.error?.() ?? "";
  const fen = (editor ?? view)?.fen ?? "";
  // A text that was refused stays in the box, to be corrected.
  if (!state.error) byId("fen").value = fen;
  byId("board").setAttribute("aria-label", fen);
  renderBoard();
}

function renderLabels() {
  const text = words();
  document.documentElement.lang = settings.language === "zh" ? "zh-Hans" : "en";
  for (const element of document.querySelectorAll("[data-text]")) element.textContent = text[element.dataset.text];
  for (const element of document.querySelectorAll("[data-label]")) {
    element.title = element.ariaLabel = text[element.dataset.label];
  }
  byId("fen").placeholder = text.fen;
  byId("glyphs").textContent = settings.letters ? text.glyphs : text.letters;
  byId("notation").value = notation();
  byId("metric").value = state.metric;
  const options = state.tables.map((name) => html("option", { value: name }, text.material(name)));
  byId("examples").replaceChildren(html("option", { value: "" }, text.examples), ...options);
  byId("examples").disabled = options.length === 0;
}

async function showLongest(material) {
  const reply = await ask("longest", { material, metric: state.metric });
  return reply.error ? fail(reply) : load(reply.fen);
}

async function share() {
  const link = state.editor ? new URL(linkTo(state.editor.fen), location.href).href : location.href;
  try {
    await navigator.clipboard.writeText(link);
    byId("share").textContent = words().copied;
    setTimeout(renderLabels, 1500);
  } catch {
    // Browsers keep the clipboard from a page that is neither local nor encrypted.
    byId("fen").value = link;
    byId("fen").select();
    byId("notes").replaceChildren(note("", words().copyByHand));
  }
}

function update(changes) {
  Object.assign(state, changes);
  render();
}

const CLICKS = {
  language: () => configure({ language: settings.language === "zh" ? "en" : "zh" }),
  glyphs: () => configure({ letters: !settings.letters }),
  first: () => jump(0),
  back: () => jump(cursor() - 1),
  forward: () => jump(cursor() + 1),
  last: () => jump(wholeLine().length),
  flip: () => update({ flipped: !state.flipped }),
  hint: () => update({ hinting: true, selected: null }),
  undo: async () => {
    const index = Math.max(0, cursor() - (turnOf(state.view.fen) === state.human ? 2 : 1));
    if (await show(withMoves(state.view.start, state.game.slice(0, index)), { changes: { grade: null } })) answer();
  },
  swap: () => {
    update({ human: opponent(state.human), flipped: state.human === "red", grade: null, selected: null });
    answer();
  },
  clear: () => edit(() => state.editor.clear()),
  done: () => setMode("analyse"),
  share,
};

const CHANGES = {
  notation: (value) => configure({ notation: value }),
  turn: (side) => edit(() => Object.assign(state.editor, { side })),
  examples: (material) => {
    byId("examples").value = "";
    showLongest(material);
  },
  metric: (metric) => {
    state.metric = metric;
    show(withMoves(state.view.start, state.view.played));
  },
};

const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", f: "flip" };

for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
for (const [id, action] of Object.entries(CHANGES)) byId(id).addEventListener("change", () => action(byId(id).value));
for (const tab of byId("modes").children) tab.addEventListener("click", () => setMode(tab.value));
byId("fen").addEventListener("focus", () => byId("fen").select());
byId("paste").addEventListener("submit", (event) => {
  event.preventDefault();
  load(byId("fen").value);
});
document.addEventListener("paste", (event) => {
  if (event.target === byId("fen")) return;
  const text = event.clipboardData.getData("text");
  byId("fen").value = text;
  load(text);
});
document.addEventListener("keydown", (event) => {
  const busy = event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey;
  if (busy || !KEYS[event.key] || state.editor || !state.view) return;
  event.preventDefault();
  byId(KEYS[event.key]).click();
});

renderLabels();
render();
state.tables = (await ask("tables", {})).tables ?? [];
renderLabels();
// A reload brings back the moves that led to the position; a link carries only the position.
const linked = history.state ?? address.get("fen");
if (linked) {
  byId("fen").value = linked;
  await load(linked);
} else if (state.tables.length === 0 || state.tables.includes(FIRST_POSITION.material)) {
  await load(FIRST_POSITION.fen);
} else if (!(await showLongest(state.tables.at(-1)))) {
  await load(FIRST_POSITION.fen);
}
