// Files that the user opens or drops on the page: games and studies, or tables.

import { backend } from "./backend.js";
import { byId, control, html, note, replace, say } from "./dom.js";
import { download } from "./download.js";
import { fail, load, refresh, show, withMoves } from "./game.js";
import { listTables, troubleNote } from "./solving.js";
import { notation, recall, remember, settings, state, update, words } from "./state.js";
import { drawTree, lineThrough, nodeAfter } from "./tree.js";

/** @import { OpenFile, Study } from "./types.js" */

const KEPT = "canju.file";
/** How canju's own files start, after their first byte. */
const MAGIC = "canju\r\n";
/** A game can have any number of problems, and this many are shown. */
const MOST_PROBLEMS = 3;

state.file = recall("sessionStorage", KEPT);

/** Asks for one of the open file's games with its marks. @param {number} gameNumber */
export async function fetchStudy(gameNumber) {
  const pgn = state.file?.games[gameNumber]?.pgn;
  if (!pgn) return null;
  const study = await backend.ask("study", { metric: state.metric, most: `${state.most}` }, new Blob([pgn]));
  if (!("error" in study)) return study;
  fail(study, () => showGame(gameNumber));
  return null;
}

/** @param {number} gameNumber */
export async function showGame(gameNumber) {
  const study = await fetchStudy(gameNumber);
  if (study) await load(study.start, { mode: "file", study, gameNumber, game: lineThrough(study, 0).ahead });
  else update({ mode: "file", editor: null, drill: null, study, gameNumber });
}

/** @param {File} file */
async function openTables(file) {
  const { storage } = backend;
  if (!storage) return fail({ error: "", phrase: "tablesOnServer" }, () => {});
  update({ notice: "opened", failure: null });
  const refusal = await storage.open(file);
  await listTables();
  await refresh();
  if (refusal) update({ notice: null, failure: { refusal, retry: () => openTables(file) } });
}

/** @param {File[]} files @returns {Promise<void>} */
export async function openFiles(files) {
  /** @type {OpenFile} */
  const opened = { name: "", games: [], remarks: [] };
  for (const file of files) {
    if ((await file.slice(1, 8).text()) === MAGIC) {
      await openTables(file);
      continue;
    }
    const reply = await backend.ask("games", {}, file);
    if ("error" in reply) return fail(reply, () => openFiles(files));
    opened.name ||= file.name;
    opened.games = opened.games.concat(reply.games.map((game) => ({ ...game, title: game.title ?? file.name })));
    opened.remarks = opened.remarks.concat(reply.remarks);
  }
  if (!opened.name) return;
  if (opened.games.length === 0) return fail({ error: "", phrase: "noGames" }, () => {});
  state.file = opened;
  remember("sessionStorage", KEPT, opened);
  await showGame(
    Math.max(
      0,
      opened.games.findIndex((game) => game.pgn),
    ),
  );
}

/** Saves every game of the file, with its marks. */
export async function savePgn() {
  const { file, metric } = state;
  if (!file) return;
  const games = new Blob(file.games.map((game) => game.pgn ?? ""));
  const reply = await backend.ask("pgn", { metric, notation: notation() }, games);
  if ("error" in reply) fail(reply, savePgn);
  else download(`${file.name.replace(/\.[^.]*$/, "")}-canju.pgn`, new Blob([reply.pgn], { type: "text/plain" }));
}

async function markAgain() {
  await refresh({ study: await fetchStudy(state.gameNumber) });
}

/** @param {Study} study @param {number} node */
function go(study, node) {
  const { played, ahead } = lineThrough(study, node);
  show(withMoves(study.start, played), { changed: { game: [...played, ...ahead] } });
}

/** What the menu and the tree were last drawn from. They can be long. @type {unknown[]} */
let drawn = [];

export function renderFile() {
  const { file, study, view, gameNumber, solving } = state;
  const text = words();
  const sources = [file, study, settings.language, notation()];
  if (sources.some((source, i) => source !== drawn[i])) {
    const option = (/** @type {OpenFile["games"][0]} */ game, /** @type {number} */ i) =>
      html("option", { value: i }, `${i + 1}. ${game.title}${game.pgn ? "" : ` (${text.unreadable})`}`);
    replace("games", (file?.games ?? []).map(option));
    replace("tree", study ? [drawTree(study, (node) => go(study, node))] : []);
    drawn = sources;
  }
  control("games").value = `${gameNumber}`;
  byId("games").hidden = !file;
  byId("tree").hidden = !study;
  control("save-pgn").disabled = !file?.games.some((game) => game.pgn);
  say("file-help", file ? "" : text.fileHelp);

  const current = study && view?.start === study.start ? nodeAfter(study, view.played) : undefined;
  byId("tree").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const move = /** @type {HTMLElement | null} */ (byId("tree").querySelector(`button[value="${current}"]`));
  move?.setAttribute("aria-current", "true");
  byId("tree").scrollTop = (move?.offsetTop ?? 0) - 80;

  const problems = [...(file?.games[gameNumber]?.problems ?? []), ...(file?.remarks ?? [])];
  const shown = problems.slice(0, MOST_PROBLEMS).join("\n");
  replace("file-notes", [
    ...(shown ? [note("bad", text.problems(shown, problems.length - MOST_PROBLEMS))] : []),
    ...(study?.hasWrongResult ? [note("bad", text.wrongResult)] : []),
    ...(study?.trouble && !solving ? [troubleNote(study.trouble, markAgain)] : []),
  ]);
}
