// The user's actions that concern more than one owner.

import { ask } from "../backend/index.js";
import { readAddress, searchOfLink } from "./address.js";
import { setUp, useTool } from "./editor.js";
import { enterFile, goToNode, nodeOf, opened, openGames } from "./file.js";
import { act, arrive, board, gameFrom, intended, show } from "./game.js";
import { gameAfter, gameToPlay, look, mayMove, setLook } from "./play.js";
import { listTables, openTables, tables } from "./tables.js";
import { fail } from "./work.js";

/** @import { Move } from "../messages.js" */
/** @import { Game, Mode } from "../types.js" */

export const FIRST_POSITION = { material: "KRCKR", fen: "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w" };
/** How canju's own files start, after their first byte. */
const MAGIC = "canju\r\n";

/** @param {string} material @param {Partial<Game>} own @param {"push" | "replace"} how */
export const showLongest = (material, own = {}, how = "push") =>
  act(async (signal) => {
    const { fen } = await ask("longest", { material, metric: own.metric ?? board.game.metric }, { signal });
    await arrive(gameFrom(fen, { ...own, example: material }), signal, { how });
  });

/** Shows what an address says. @param {string} search @param {"push" | "replace"} how @param {Move[]} moves Those that its game had. */
export function followAddress(search, how, moves = []) {
  const { start, sketch, ...own } = readAddress(search);
  const hasFirst = tables.most > 0 || tables.list.some((table) => table.material === FIRST_POSITION.material);
  const largest = tables.list.at(-1);
  // A server that builds nothing starts with a table that it has.
  if (!start && !hasFirst && largest && own.mode === "analyse") return showLongest(largest.material, own, how);
  const game = gameFrom(start || FIRST_POSITION.fen, { ...own, moves, sketch: sketch || FIRST_POSITION.fen });
  return game.mode === "file" ? enterFile(game, how) : show(game, { how });
}

/** Shows a position that the user has typed or pasted. @param {string} text */
export function load(text) {
  const search = searchOfLink(text);
  // A link does not bring its file, so its position is shown for itself.
  return search ? followAddress(search.replace(/&mode=file\b/, ""), "push") : show(gameFrom(text));
}

/** @param {Mode} mode */
export function setMode(mode) {
  const { view } = board;
  const now = intended();
  if (mode === "tables") listTables();
  if (mode === "edit") return now.mode === "edit" || setUp(view?.fen ?? (now.start || FIRST_POSITION.fen));
  const isNew = now.mode === "edit" && (now.isText || now.sketch !== view?.fen);
  const game = isNew ? gameFrom(now.sketch) : now.start ? now : gameFrom(FIRST_POSITION.fen);
  if (mode === "file") return enterFile({ ...game, number: opened.number });
  return show(mode === "play" && !game.isText ? gameToPlay() : { ...game, mode });
}

/** @param {Move} move */
export function play(move) {
  const game = gameAfter(move);
  const node = game.mode === "file" ? nodeOf(game) : undefined;
  if (node !== undefined) return goToNode(node);
  // A move that the file does not have is tried in Analyse.
  return show(game.mode === "file" ? { ...game, mode: "analyse" } : game);
}

/** A click on a square, or either end of a drag. @param {string | null} square @param {{ dragged?: boolean }} [how] */
export function choose(square, how) {
  const { game, view } = board;
  if (game.mode === "edit") return useTool(square);
  if (!view || !mayMove()) return;
  const move = view.legal.find(({ iccs }) => iccs === `${look.selected}${square}`);
  const isMovable = view.legal.some(({ iccs }) => iccs.slice(0, 2) === square);
  setLook({ selected: isMovable && !how?.dragged ? square : null });
  if (move) play(move);
}

/** Opens files of games, and files of tables. @param {File[]} files @returns {Promise<void>} */
export async function openFiles(files) {
  /** @type {File[]} */
  const ofTables = [];
  for (const file of files) {
    const start = await file
      .slice(1, 8)
      .text()
      .catch(() => null);
    if (start === null)
      return fail({ problem: { code: "fileUnreadable", name: file.name }, retry: () => openFiles(files) });
    if (start === MAGIC) ofTables.push(file);
  }
  if (ofTables.length < files.length) openGames(files.filter((file) => !ofTables.includes(file)));
  if (ofTables.length > 0) openTables(ofTables);
}
