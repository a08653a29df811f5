// The tables that are at hand: their list, solving more, opening files of them, and deleting them.

import { ask, backend, Refused } from "../backend/index.js";
import { changed } from "./changes.js";
import { fail, Lane, moveOn, tell, work } from "./work.js";

/** @import { Missing, Table } from "../messages.js" */
/** @import { StoredTable } from "../types.js" */

export const tables = {
  /** @type {Table[]} */
  list: [],
  /** It goes up whenever an answer may have changed. */
  version: 0,
  /** The most positions of a table that the back end builds. */
  most: 0,
  /** @type {{ material: string, done: number, stop: AbortController } | null} */
  solving: null,
  /** The material that could not be built. */
  failed: "",
  /** The table that the user has been warned of deleting. */
  doubted: "",
  /** The tables that have been deleted, with the way back. @type {Map<string, StoredTable & { undo?: () => Promise<void> }>} */
  deleted: new Map(),
};

const opening = new Lane();
let listings = 0;

/** Asks for the list. With `isNew`, the answers are asked for again even if it is the same. */
export async function listTables(isNew = false) {
  const listing = ++listings;
  const list = (await ask("tables", {}).catch(() => null))?.tables;
  const differs = list && listing === listings && JSON.stringify(list) !== JSON.stringify(tables.list);
  if (differs) tables.list = list;
  if (differs || isNew) tables.version++;
  changed();
}

/** Builds what is missing, or follows the job that the server has. @param {string} material @param {Missing | null} missing */
export async function solve(material, missing) {
  if (tables.solving) return;
  const waiting = work.failure;
  const solving = { material, done: 0, stop: new AbortController() };
  Object.assign(tables, { solving, failed: "" });
  work.notices.clear();
  changed();
  const advance = (/** @type {number} */ done) => {
    if (done - solving.done < 0.005) return;
    solving.done = done;
    changed();
  };
  const problem = await backend.build(missing, advance, solving.stop.signal);
  await listTables(true);
  const isBeyondIt = problem && ["outOfMemory", "buildFailed", "tooLarge"].includes(problem.code);
  Object.assign(tables, { solving: null, failed: isBeyondIt ? material : "" });
  if (problem) fail({ problem, retry: () => solve(material, missing) });
  // What was waiting for the tables goes on, unless the user has turned to something else.
  else if (waiting?.problem.code === "missing" && work.failure === waiting) waiting.retry();
  changed();
}

export async function startTables() {
  const { most, job } = await backend.start({
    notice: tell,
    tablesChanged: () => listTables(Boolean(backend.storage)),
  });
  tables.most = most;
  await listTables();
  if (job?.stage === "working") solve(job.material, null);
}

/** @param {File[]} files @returns {Promise<void>} */
export function openTables(files) {
  moveOn();
  const job = async (/** @type {AbortSignal} */ signal) => {
    const { storage } = backend;
    if (!storage) throw new Refused({ code: "tablesOnServer" });
    const problems = [];
    for (const file of files) problems.push(signal.aborted ? null : await storage.open(file, signal));
    await listTables(true);
    const problem = problems.find(Boolean);
    if (problem) throw new Refused(problem);
    if (!signal.aborted) tell("opened");
  };
  return opening.run(job, () => openTables(files));
}

/** All the tables that a game can come to from this one, as far as the list tells. @param {string} material */
export function needsOf(material) {
  const needs = new Set([material]);
  for (const name of needs)
    for (const need of tables.list.find((it) => it.material === name)?.needs ?? []) needs.add(need);
  needs.delete(material);
  return [...needs];
}

/** The stored tables that would lack this one. @param {string} name */
export function dependentsOf(name) {
  if (backend.storage?.library().has(name)) return [];
  return (backend.storage?.list() ?? []).map((table) => table.name).filter((other) => needsOf(other).includes(name));
}

/** Deletes a table. If others need it, that takes a second call with `isSure`. @param {StoredTable} table */
export async function deleteTable(table, isSure = false) {
  const { name } = table;
  if (tables.solving) return;
  tables.doubted = !isSure && dependentsOf(name).length > 0 ? name : "";
  if (!tables.doubted) tables.deleted.set(name, table);
  changed();
  if (tables.doubted) return;
  tables.deleted.set(name, { ...table, undo: (await backend.storage?.remove(name)) ?? undefined });
  await listTables(true);
}

export function keepTable() {
  tables.doubted = "";
  changed();
}

/** @param {string} name */
export async function restoreTable(name) {
  await tables.deleted.get(name)?.undo?.();
  tables.deleted.delete(name);
  await listTables(true);
}
