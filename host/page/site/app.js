// Starts the page, and ties each control to what it does.
//
// state/ has the owners of all that the page knows, and views/ draws from them. backend/ asks a server, and browser/ is
// the back end that needs none.

import { followAddress, load, openFiles, setMode, showLongest } from "./state/actions.js";
import { follow } from "./state/changes.js";
import { clear, edit } from "./state/editor.js";
import { chooseKind, startExercise } from "./state/exercise.js";
import { showGame, startFile } from "./state/file.js";
import { board, intended, show } from "./state/game.js";
import { jump, look, reveal, setLook, swapSides, undo } from "./state/play.js";
import { copyLink, saveDiagram, savePgn, setSaving } from "./state/saving.js";
import { configure, settings } from "./state/settings.js";
import { search } from "./state/syllabus.js";
import { listTables, startTables, tables } from "./state/tables.js";
import { cancelSlowWork } from "./state/work.js";
import { byId, control } from "./views/dom.js";
import { moveInList } from "./views/keyboard.js";
import { kindInMenus } from "./views/learn.js";
import { drawPage } from "./views/page.js";

/** @import { Mode, Notation } from "./types.js" */

/** @type {Record<string, () => unknown>} */
const CLICKS = {
  language: () => configure({ language: settings.language === "zh" ? "en" : "zh" }),
  glyphs: () => configure({ letters: !settings.letters }),
  skip: () => byId("fen").focus(),
  first: () => jump(() => 0),
  back: () => jump((cursor) => cursor - 1),
  forward: () => jump((cursor) => cursor + 1),
  last: () => jump((cursor, length) => Math.max(length, cursor + 1)),
  flip: () => setLook({ isFlipped: !look.isFlipped }),
  hint: () => setLook({ hinted: board.view, selected: null }),
  undo,
  reveal,
  swap: swapSides,
  next: () => board.game.drill && startExercise(board.game.drill),
  clear,
  done: () => setMode("analyse"),
  practise: () => startExercise(kindInMenus()),
  stop: cancelSlowWork,
  cancel: () => tables.solving?.stop.abort(),
  "open-file": () => byId("chooser").click(),
  "open-tables": () => byId("chooser").click(),
  "save-pgn": savePgn,
  "save-image": saveDiagram,
  share: copyLink,
};

/** @type {Record<string, (value: string) => unknown>} */
const CHANGES = {
  notation: (value) => configure({ notation: /** @type {Notation} */ (value) }),
  turn: (turn) => edit((sketch) => Object.assign(sketch, { turn })),
  clock: (value) =>
    edit((sketch) => Object.assign(sketch, { clock: Math.min(9999, Math.max(0, Math.trunc(Number(value)))) })),
  examples: (material) => material && showLongest(material),
  metric: (value) => show({ ...intended(), metric: value === "dtc" ? "dtc" : "dtm" }, { how: "replace" }),
  limit: (value) => show({ ...intended(), limit: Number(value) }, { how: "replace" }),
  games: (value) => showGame(Number(value)),
  "drill-material": () => chooseKind(kindInMenus()),
  "drill-task": () => chooseKind(kindInMenus()),
  "drill-level": () => chooseKind(kindInMenus()),
  chooser: () => {
    openFiles([...(control("chooser").files ?? [])]);
    control("chooser").value = "";
  },
};

/** @type {Record<string, string>} */
const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  Home: "first",
  End: "last",
  f: "flip",
  F: "flip",
  "/": "skip",
};

/** @param {Event} event */
const isTyping = ({ target }) => target instanceof Element && target.matches("input, select, textarea");

/** Stops a click on a button that can do nothing. Steps count even so, since the board may be behind them. @param {MouseEvent} event */
function guard(event) {
  const isIdle = event.target instanceof Element && event.target.closest("[aria-disabled=true]:not(#steps *)");
  if (isIdle) event.stopPropagation();
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (isTyping(event) || event.altKey || event.ctrlKey || event.metaKey) return;
  const isUsed = moveInList(event);
  if (isUsed || KEYS[event.key]) event.preventDefault();
  if (!isUsed) CLICKS[KEYS[event.key]]?.();
}

function listen() {
  for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", () => action());
  for (const [id, action] of Object.entries(CHANGES))
    byId(id).addEventListener("change", () => action(control(id).value));
  for (const tab of byId("modes").querySelectorAll("button"))
    tab.addEventListener("click", () => setMode(/** @type {Mode} */ (tab.value)));
  byId("search").addEventListener("input", () => search(control("search").value));
  byId("copy").addEventListener("close", () => setSaving({ isShown: false }));

  const box = control("fen");
  box.addEventListener("focus", () => box.select());
  box.addEventListener("input", () => box.toggleAttribute("data-typed", true));
  box.addEventListener("blur", () => box.toggleAttribute("data-typed", false));
  byId("paste").addEventListener("submit", (event) => {
    event.preventDefault();
    box.toggleAttribute("data-typed", false);
    load(box.value);
  });

  document.addEventListener("click", guard, { capture: true });
  document.addEventListener("keydown", press);
  document.addEventListener("paste", (event) => isTyping(event) || load(event.clipboardData?.getData("text") ?? ""));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    openFiles([...(event.dataTransfer?.files ?? [])]);
  });
  // Tables may have been built or deleted meanwhile, in a terminal.
  window.addEventListener("focus", () => listTables());
  window.addEventListener("popstate", () => followAddress(location.search, "replace", history.state?.game));
}

async function start() {
  const language = new URLSearchParams(location.search).get("lang");
  if (language === "en" || language === "zh") configure({ language });
  follow(drawPage);
  drawPage();
  // Until the back end is ready, the page shows that it is working and takes no action.
  document.body.classList.add("starting");
  await Promise.all([startTables(), startFile()]);
  document.body.classList.remove("starting");
  listen();
  await followAddress(location.search, "replace", history.state?.game);
}

if (!document.documentElement.classList.contains("unsupported")) start();
