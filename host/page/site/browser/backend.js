// The back end of the static page: canju's WebAssembly module in workers, with its tables in the
// browser's storage and in the library beside the page.

import { compile, Helper, script } from "./helper.js";
import { copyOf, Shelf, tableOf } from "./shelf.js";

/** @import { Members, Missing } from "../messages.js" */
/** @import { Asking, Backend, Files, Listener, Parameters, Problem } from "../types.js" */
/** @import { Job, News } from "./protocol.js" */

/** Solving keeps everything in memory, and takes up to this much of it for a position. */
const BYTES_A_POSITION = 3.5;
const MOST_POSITIONS = 300e6;
/** The most of any file of games that the readers take. */
const MOST_FILE_BYTES = 512 << 20;
/** The questions that are answered at once. */
const QUICK = ["position", "diagram", "tables", "endings", "search"];
/** The name under which a file is checked. No table has it. */
const VISITOR = "visitor";

const shelf = new Shelf();
const prober = new Helper();
/** @type {Listener} */
let listener;
let isPersistent = false;
let hasAskedToPersist = false;
/** The library's materials. @type {Set<string>} */
let library = new Set();

/** The largest table that this device can solve. A phone's tab is closed long before its memory is full. */
function mostPositions() {
  const isHandheld = matchMedia("(pointer: coarse)").matches || /Android|iPhone|iPad|Mobile/.test(navigator.userAgent);
  const memory = (navigator.deviceMemory ?? 4) * 2 ** 30;
  const share = isHandheld ? Math.min(memory / 8, 2 ** 28) : memory / 4;
  return Math.min(MOST_POSITIONS, Math.floor(share / BYTES_A_POSITION));
}

/** @param {string} route @param {Parameters} parameters @returns {Job} */
const jobOf = (route, parameters) => ({ route, parameters, files: shelf.files, packs: self.SITE?.library ?? [] });

/** Checks every page of a file. @param {Blob} file @param {AbortSignal} [signal] @returns {Promise<Members | Problem>} */
async function inspect(file, signal) {
  const job = { route: "inspect", parameters: { file: VISITOR }, files: new Map([[VISITOR, file]]), packs: [] };
  return /** @type {Members | Problem} */ ((await Helper.apart(job, signal)).answer ?? { code: "crashed" });
}

/**
 * Removes the stored file that an answer has blamed, if its own bytes are wrong. Says whether it has.
 * @param {{ code?: string, file?: string, trouble?: Problem | null }} answer
 */
async function removeDamaged(answer = {}) {
  const problem = answer.trouble ?? answer;
  const name = (problem.code === "damaged" && problem.file) || "";
  const file = shelf.files.get(name);
  if (!file) return false;
  const found = await inspect(file);
  if ("code" in found ? found.code !== "damaged" : found.files[0]?.name === name) return false;
  await shelf.remove([name]);
  listener.notice("replaced");
  listener.tablesChanged();
  return true;
}

/** @param {News} news */
function hearOfLibrary(news) {
  if (news.library === null) listener.notice("libraryOffline");
  if (!news.library || library.size > 0) return;
  library = new Set(news.library.map(tableOf));
  listener.tablesChanged();
}

/** @param {string} route @param {Parameters} parameters @param {Asking} asking @returns {Promise<any>} */
async function ask(route, parameters, { file, signal }) {
  if (file && file.size > MOST_FILE_BYTES) return { code: "fileTooLarge" };
  const job = { ...jobOf(route, parameters), file };
  const news = await (QUICK.includes(route) ? prober.run(job, signal) : Helper.apart(job, signal));
  hearOfLibrary(news);
  if (await removeDamaged(news.answer)) return ask(route, parameters, { file, signal });
  return news.answer ?? { code: "crashed" };
}

/** Some browsers put the question to the user, so nothing waits for it. */
async function askToPersist() {
  hasAskedToPersist = true;
  isPersistent = (await navigator.storage?.persist?.().catch(() => false)) ?? false;
  if (!isPersistent) listener.notice("mayBeCleared");
}

/** @param {Files} files */
async function keep(files) {
  if (!(await shelf.add(files))) listener.notice("notKept");
  else if (!isPersistent && !hasAskedToPersist) askToPersist();
}

/** @param {Missing | null} missing @param {(done: number) => void} advance @param {AbortSignal} signal @returns {Promise<Problem | null>} */
async function build(missing, advance, signal) {
  const { jobs, metric } = missing ?? { jobs: [], metric: "dtm" };
  const total = jobs.reduce((sum, job) => sum + job.positions, 0);
  let finished = 0;
  for (const { material, positions } of jobs) {
    const tell = (/** @type {number} */ done) => advance((finished + done * positions) / total);
    const { answer, made } = await Helper.apart(jobOf("solve", { material, metric }), signal, tell);
    // Asking again then offers to solve the damaged table too.
    if (signal.aborted || (await removeDamaged(answer))) break;
    if (!answer || !made) return { code: "outOfMemory" };
    if ("code" in answer) return /** @type {Problem} */ (answer);
    await keep(made);
    listener.tablesChanged();
    finished += positions;
  }
  return null;
}

/** Copies of some files, or `null` if one cannot be read. @param {[string, Blob][]} files */
async function copiesOf(files) {
  /** @type {(file: [string, Blob]) => Promise<[string, Blob]>} */
  const copy = async ([name, blob]) => [name, await copyOf(blob)];
  return Promise.all(files.map(copy)).then(
    (copies) => new Map(copies),
    () => null,
  );
}

/** @param {File} file @param {AbortSignal} signal @returns {Promise<Problem | null>} */
async function open(file, signal) {
  const found = await inspect(file, signal);
  if ("code" in found) return { code: found.code === "damaged" ? "badTable" : "fileUnreadable", name: file.name };
  for (const table of new Set(found.files.map(({ name }) => tableOf(name)))) {
    if (signal.aborted) break;
    const own = found.files.filter(({ name }) => tableOf(name) === table);
    const copies = await copiesOf(own.map(({ name, start, end }) => [name, file.slice(start, end)]));
    if (!copies) return { code: "fileUnreadable", name: file.name };
    await keep(copies);
  }
  return null;
}

/** @param {string} table */
async function remove(table) {
  const files = [...shelf.files].filter(([name]) => tableOf(name) === table);
  const copies = await copiesOf(files);
  await shelf.remove(files.map(([name]) => name));
  return copies && (() => keep(copies));
}

/** @type {Backend} */
export const browser = {
  async start(given) {
    listener = given;
    compile();
    // Browsers offer this only to a page that is local or encrypted. Elsewhere it needs the network.
    navigator.serviceWorker?.register(script("offline.js"), { updateViaCache: "none" }).catch(() => {});
    isPersistent = (await navigator.storage?.persisted?.().catch(() => false)) ?? false;
    await shelf.start(listener.tablesChanged);
    return { most: mostPositions(), job: null };
  },
  ask,
  build,
  secondsPerPosition: 90e-9,
  storage: { list: () => shelf.list(), remove, open, isPersistent: () => isPersistent, library: () => library },
};
