// The game on the board, with its clock, its limit and its metric, and what the back end says of it.
//
// A game and its view are shown together or not at all. An action says at once which game it wants, so
// that the next action can build on that, and the page shows it when its view has come.

import { ask, Refused } from "../backend/index.js";
import { USUAL_LIMIT, writeAddress } from "./address.js";
import { changed, follow } from "./changes.js";
import { turnOf } from "./fen.js";
import { tables } from "./tables.js";
import { Lane, moveOn } from "./work.js";

/** @import { Illegal, View } from "../messages.js" */
/** @import { Game } from "../types.js" */

/** @typedef {{ how?: "push" | "replace", commit?: () => void }} Arrival `commit` changes other state at the same moment. */

/** The plies for which a draw must be held to end a game, and an exercise. */
export const HOLD = { game: 40, drill: 20 };

/** What a game has before anything is done with it. */
const NEW = {
  moves: [],
  cursor: 0,
  human: null,
  drill: null,
  isRevealed: false,
  wantsLine: false,
  sketch: "",
  example: "",
};

export const board = {
  /** @type {Game} */
  game: { ...NEW, mode: "analyse", start: "", isText: true, metric: "dtm", limit: USUAL_LIMIT, number: 0 },
  /** @type {View | null} */
  view: null,
  /** Why the position that is being set up is illegal, if it is. @type {Illegal | null} */
  illegal: null,
};

/** All that will change the board goes by this lane, so the user's latest action stands. */
const lane = new Lane();
/** @type {Game | null} */
let wanted = null;
/** What was asked for the view on the board, and of which tables. */
let asked = { question: "", version: 0 };

export const isBusy = () => lane.isBusy;
/** The game that is on its way, or else the one that is shown. */
export const intended = () => (lane.isBusy && wanted) || board.game;

/** A new game from any text, under the present limit and metric. @param {string} text @param {Partial<Game>} own @returns {Game} */
export const gameFrom = (text, own = {}) => ({
  ...intended(),
  ...NEW,
  mode: "analyse",
  start: text,
  isText: true,
  ...own,
});

/** @param {Game} game */
function questionOf({ start, isText, moves, cursor, metric, limit, mode, human, drill, wantsLine }) {
  const fen = isText ? start : [start, "moves", ...moves.slice(0, cursor).map((move) => move.iccs)].join(" ");
  const isPlayed = human && (mode !== "analyse" || drill);
  const hold = isPlayed && mode !== "analyse" ? HOLD[drill ? "drill" : "game"] : 0;
  return { fen, metric, limit: `${limit}`, hold: `${hold}`, grade: isPlayed ? human : "", line: wantsLine ? "1" : "" };
}

/** @param {Game} game @param {Arrival} arrival */
function put(game, { how = "push", commit }) {
  board.game = game;
  board.illegal = null;
  commit?.();
  writeAddress(game, how);
  changed();
}

/** A position that is being set up is shown at once, and then checked. @param {Game} game @param {AbortSignal} signal @param {Arrival} arrival */
async function arriveInSetUp(game, signal, arrival) {
  const { illegal, game: before } = board;
  put(game, arrival);
  if (before.mode === "edit") board.illegal = illegal;
  try {
    await ask("diagram", { fen: game.sketch }, { signal });
    board.illegal = null;
  } catch (error) {
    const problem = error instanceof Refused ? error.problem : null;
    if (!signal.aborted) board.illegal = problem?.code === "illegal" ? problem : null;
    if (problem?.code !== "illegal") throw error;
  }
}

/** Fetches a game's view, and shows both. It is for the jobs of `act`. @param {Game} game @param {AbortSignal} signal @param {Arrival} arrival */
export async function arrive(game, signal, arrival = {}) {
  if (game.mode === "edit") return arriveInSetUp(game, signal, arrival);
  const [question, { version }] = [questionOf(game), tables];
  const known = asked.question === JSON.stringify(question) && asked.version === version && board.view;
  const view = known || (await ask("position", question, { signal }));
  // A text's own moves come first. Those that the game has beyond them are kept, if they agree.
  const agrees = view.played.every((move, i) => move.iccs === game.moves[i]?.iccs);
  const human = game.human ?? (game.mode === "play" ? turnOf(view.fen) : null);
  const shown = {
    ...game,
    start: view.start,
    isText: false,
    moves: agrees ? game.moves : view.played,
    cursor: view.played.length,
  };
  asked = { question: JSON.stringify(questionOf(shown)), version };
  board.view = view;
  put({ ...shown, human }, arrival);
}

/** Starts what the user has asked for, in the place of whatever was on its way. @param {(signal: AbortSignal) => Promise<void>} job @returns {Promise<void>} */
export function act(job) {
  moveOn();
  wanted = null;
  return lane.run(job, () => act(job));
}

/** @param {Game} game @param {Arrival} arrival */
function fetchView(game, arrival) {
  wanted = game;
  const text = game.isText && game.mode !== "edit" ? game.start : undefined;
  return lane.run(
    (signal) => arrive(game, signal, arrival),
    () => show(game, arrival),
    text,
  );
}

/** Shows a game that the user has asked for. @param {Game} game @param {Arrival} arrival @returns {Promise<void>} */
export function show(game, arrival = {}) {
  moveOn();
  return fetchView(game, arrival);
}

/** Shows a game that nobody has asked for. It waits for no action of the user's, and clears nothing away. @param {Game} game */
export const showUnasked = (game) => lane.isBusy || fetchView(game, { how: "replace" });

let followedVersion = 0;

follow(() => {
  const isStale = board.view && asked.version !== tables.version && followedVersion !== tables.version;
  if (!isStale || lane.isBusy || board.game.mode === "edit") return;
  followedVersion = tables.version;
  showUnasked(board.game);
});
