// Starts the page, and ties each control to what it does.

import { readAddress } from "./address.js";
import { backend } from "./backend.js";
import { byId, control } from "./dom.js";
import { saveDiagram } from "./download.js";
import { opponent } from "./fen.js";
import { fetchStudy, openFiles, savePgn, showGame } from "./files.js";
import {
  cursor,
  edit,
  FIRST_POSITION,
  jump,
  load,
  refresh,
  setMode,
  setUp,
  show,
  showLongest,
  undo,
  wholeLine,
} from "./game.js";
import { chosenDrill, keepScore, startDrill } from "./learn.js";
import { render } from "./render.js";
import { listTables } from "./solving.js";
import { changes, configure, settings, state, update, words } from "./state.js";

/** @import { Mode, Notation } from "./types.js" */

async function share() {
  try {
    await navigator.clipboard.writeText(location.href);
    byId("share").textContent = words().copied;
    setTimeout(update, 1500);
  } catch {
    // Browsers keep the clipboard from a page that is neither local nor encrypted.
    update({ notice: "copyByHand" });
  }
}

/** Shows what the address says. */
async function followAddress() {
  const { text, changed } = readAddress();
  if (changed.mode === "edit") return setUp(text ?? FIRST_POSITION.fen, "replace");
  const study = changed.mode === "file" ? await fetchStudy(changed.gameNumber ?? 0) : state.study;
  const game = history.state?.game ? { game: history.state.game } : {};
  const options = { changed: { ...changed, ...game, study, grade: null }, how: /** @type {const} */ ("replace") };
  const hasFirst = state.most > 0 || state.tables.length === 0 || state.tables.includes(FIRST_POSITION.material);
  // A server that builds nothing starts with a table that it has.
  const longest = text || hasFirst ? null : await backend.ask("longest", { material: state.tables.at(-1) ?? "" });
  await show(text ?? (longest && "fen" in longest ? longest.fen : FIRST_POSITION.fen), options);
}

/** @type {Record<string, () => unknown>} */
const CLICKS = {
  language: () => configure({ language: settings.language === "zh" ? "en" : "zh" }),
  glyphs: () => configure({ letters: !settings.letters }),
  first: () => jump(0),
  back: () => jump(cursor() - 1),
  forward: () => jump(cursor() + 1),
  last: () => jump(wholeLine().length),
  flip: () => update({ flipped: !state.flipped }),
  hint: () => update({ hinting: true, selected: null }),
  undo,
  swap: () =>
    refresh({
      human: opponent(state.human),
      flipped: state.human === "red",
      grade: null,
      game: state.game.slice(0, cursor()),
    }),
  clear: () => edit(() => state.editor?.clear()),
  done: () => setMode("analyse"),
  practise: () => startDrill(chosenDrill()),
  "open-file": () => byId("chooser").click(),
  "open-tables": () => byId("chooser").click(),
  "save-pgn": savePgn,
  "save-image": saveDiagram,
  share,
};

/** @type {Record<string, (value: string) => unknown>} */
const CHANGES = {
  notation: (value) => configure({ notation: /** @type {Notation} */ (value) }),
  turn: (turn) => edit(() => Object.assign(state.editor ?? {}, { turn })),
  examples: showLongest,
  metric: (value) => refresh({ metric: value === "dtc" ? "dtc" : "dtm" }),
  limit: (value) => refresh({ limit: Number(value) }),
  games: (value) => showGame(Number(value)),
  "drill-material": () => update(),
  "drill-task": () => update(),
  "drill-level": () => update(),
  chooser: () => {
    openFiles([...(control("chooser").files ?? [])]);
    control("chooser").value = "";
  },
};

/** @type {Record<string, string>} */
const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", f: "flip" };

/** @param {Event} event */
const isTyping = ({ target }) => target instanceof Element && target.matches("input, select");

for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", () => action());
for (const [id, action] of Object.entries(CHANGES))
  byId(id).addEventListener("change", () => action(control(id).value));
for (const tab of byId("modes").querySelectorAll("button")) {
  tab.addEventListener("click", () => setMode(/** @type {Mode} */ (tab.value)));
}
byId("search").addEventListener("input", () => update());
byId("fen").addEventListener("focus", () => control("fen").select());
byId("paste").addEventListener("submit", (event) => {
  event.preventDefault();
  load(control("fen").value);
});
document.addEventListener("paste", (event) => isTyping(event) || load(event.clipboardData?.getData("text") ?? ""));
document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.altKey || event.ctrlKey || event.metaKey || !KEYS[event.key] || state.editor) return;
  event.preventDefault();
  byId(KEYS[event.key]).click();
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  openFiles([...(event.dataTransfer?.files ?? [])]);
});
window.addEventListener("popstate", followAddress);
changes.addEventListener("change", keepScore);
changes.addEventListener("change", render);

const language = new URLSearchParams(location.search).get("lang");
if (language === "en" || language === "zh") settings.language = language;
update();
state.most = await backend.start((notice) => update({ notice }));
await listTables();
await followAddress();
