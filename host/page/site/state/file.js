// The open file of games, and the one of them that Files shows. In Files the board is always on that game's tree.

import { ask, Refused } from "../backend/index.js";
import { changed, follow } from "./changes.js";
import { act, arrive, board, gameFrom, show } from "./game.js";
import { keepFile, keptFile } from "./kept-file.js";
import { tables } from "./tables.js";
import { nodeAfter, pathThrough } from "./tree.js";
import { Lane, tell } from "./work.js";

/** @import { Games, Metric, Move, Study } from "../messages.js" */
/** @import { Game, OpenFile } from "../types.js" */

export const opened = {
  /** @type {OpenFile | null} */
  file: null,
  /** Whether the tab had a file before a reload, which the browser has not kept. */
  isLost: false,
  /** Which of its games the study is of. */
  number: 0,
  /** @type {Study | null} */
  study: null,
  /** The node at which the board last stood. */
  node: 0,
};

const marking = new Lane();
/** The tables and the metric that the study's marks are from. */
let markedFrom = "";
/** @param {Metric} metric */
const sourceOfMarks = (metric) => `${tables.version} ${metric}`;

export async function startFile() {
  const file = await keptFile();
  Object.assign(opened, { file: file ?? null, isLost: file === undefined });
}

/** @param {OpenFile} file @param {number} number @param {Metric} metric @param {AbortSignal} signal */
async function fetchStudy(file, number, metric, signal) {
  const pgn = file.games[number].pgn;
  return pgn ? ask("study", { metric, most: `${tables.most}` }, { file: new Blob([pgn]), signal }) : null;
}

/** @param {Study} study @param {number} node @param {Partial<Game>} own */
function gameAt(study, node, own) {
  const { path, cursor } = pathThrough(study, node);
  const moves = path.flatMap((place) => study.nodes[place].move ?? []);
  return gameFrom(study.start, { ...own, mode: "file", isText: false, moves, cursor });
}

/** The node of the study at which a game stands, if it is on the tree. @param {Pick<Game, "start" | "moves" | "cursor">} game */
export function nodeOf({ start, moves, cursor }, study = opened.study) {
  return study?.start === start ? nodeAfter(study, moves.slice(0, cursor)) : undefined;
}

/** @param {number} node */
export const goToNode = (node) => opened.study && show(gameAt(opened.study, node, { number: opened.number }));

/**
 * Shows one of a file's games: at the place that `wanted` has, if that is on its tree.
 * @param {OpenFile} file @param {Game} wanted @param {AbortSignal} signal @param {"push" | "replace"} how
 */
async function arriveInFile(file, wanted, signal, how = "push") {
  const { metric, limit } = wanted;
  const number = wanted.number < file.games.length ? wanted.number : 0;
  const isSame = file === opened.file && number === opened.number && opened.study !== null;
  const source = isSame ? markedFrom : sourceOfMarks(metric);
  const study = isSame ? opened.study : await fetchStudy(file, number, metric, signal);
  const node = nodeOf(wanted, study) ?? (isSame ? opened.node : 0);
  // A game that cannot be read leaves the board with a position alone.
  const game = study
    ? gameAt(study, node, { number, metric, limit })
    : gameFrom(board.view?.fen ?? wanted.start, { mode: "file", number });
  const commit = () => {
    Object.assign(opened, { file, number, study });
    markedFrom = source;
  };
  await arrive(game, signal, { how, commit });
}

/** Goes to Files. @param {Game} wanted @param {"push" | "replace"} how */
export function enterFile(wanted, how = "push") {
  const { file } = opened;
  if (!file) return show({ ...wanted, mode: "file" }, { how });
  // An address gives its moves as text.
  const [start, ...played] = wanted.isText ? wanted.start.split(/ moves | (?=[a-i]\d[a-i]\d)/) : [];
  const moves = played.map((iccs) => /** @type {Move} */ ({ iccs }));
  const place = wanted.isText ? { ...wanted, start, moves, cursor: moves.length } : wanted;
  return act((signal) => arriveInFile(file, place, signal, how));
}

/** @param {number} number */
export const showGame = (number) => enterFile({ ...board.game, number, cursor: 0 });

/** The games of some files. One that cannot be read is listed among the others, or is refused if there are none. @param {File[]} files @param {AbortSignal} signal */
async function read(files, signal) {
  /** @type {OpenFile} */
  const all = { name: "", games: [], remarks: [] };
  let refusal;
  for (const file of files) {
    /** @type {Games} */
    const { games, remarks } = await ask("games", {}, { file, signal }).catch((error) => {
      if (error.problem?.code !== "noGames") throw error;
      refusal = error;
      const { reason } = error.problem;
      return { games: [{ title: null, pgn: null, problems: reason ? [reason] : [] }], remarks: [] };
    });
    if (games.some((game) => game.pgn)) all.name ||= file.name;
    all.games = all.games.concat(games.map((game) => ({ ...game, title: game.title ?? file.name })));
    all.remarks = all.remarks.concat(remarks);
  }
  if (!all.name) throw refusal ?? new Refused({ code: "noGames", reason: null });
  return all;
}

/** The file that is open stays so until the new one is on the board. @param {File[]} files */
export const openGames = (files) =>
  act(async (signal) => {
    const file = await read(files, signal);
    const number = file.games.findIndex((game) => game.pgn);
    await arriveInFile(file, { ...board.game, number, cursor: 0 }, signal);
    if (!(await keepFile(file))) tell("fileNotKept");
  });

function markAgain() {
  const { file, number } = opened;
  const { metric } = board.game;
  markedFrom = sourceOfMarks(metric);
  const job = async (/** @type {AbortSignal} */ signal) => {
    const study = file && (await fetchStudy(file, number, metric, signal));
    if (opened.file === file && opened.number === number) opened.study = study;
    changed();
  };
  marking.run(job, markAgain);
}

follow(() => {
  const { game } = board;
  if (game.mode !== "file" || !opened.study) return;
  opened.node = nodeOf(game) ?? 0;
  if (markedFrom !== sourceOfMarks(game.metric) && !tables.solving) markAgain();
});
