// A worker of the static page. It answers one job at a time, from the WebAssembly module.

import { Library } from "./library.js";
import { Module } from "./module.js";

/** @import { Members } from "../messages.js" */
/** @import { LibraryPack, Problem } from "../types.js" */
/** @import { Job, News, Order } from "./protocol.js" */

/** How much to fetch around each block that a question wants. Those that read all over a table take it in large pieces. */
/** @type {Record<string, number>} */
const GRAIN_BYTES = { position: 1 << 12, longest: 1 << 14, catalogue: 1 << 14 };
const LARGE_GRAIN_BYTES = 1 << 20;
/** An answer that takes more waits than this is following a line or a search, so a small grain then doubles at each. */
const USUAL_WAITS = 12;
const GROWN_GRAIN_BYTES = 1 << 16;

/** @param {News} news */
const report = (news) => postMessage(news);

const library = new Library();
const canju = new Module(library);
canju.advance = (/** @type {number} */ done) => report({ done });
/** @type {Promise<void> | undefined} */
let started;
let hasLibrary = false;
let present = new AbortController();

/**
 * Asks until the library has brought all that the answer reads.
 * @param {Pick<Job, "route" | "parameters" | "file">} job @param {boolean} mayFetchAgain @returns {Promise<object>}
 */
async function answer(job, mayFetchAgain = true) {
  const { route, parameters, file } = job;
  /** @type {{ trouble?: Problem | null }} */
  let reply;
  let grain = GRAIN_BYTES[route] ?? LARGE_GRAIN_BYTES;
  for (let waits = 0; ; waits++) {
    reply = canju.call(route, parameters, file);
    if (waits >= USUAL_WAITS && grain < GROWN_GRAIN_BYTES) grain *= 2;
    if (!(await library.bring(grain, present.signal))) break;
  }

  const problem = /** @type {Problem} */ (reply.trouble ?? reply);
  const blamed = ((problem.code === "damaged" || problem.code === "unreadable") && problem.file) || "";
  if (!canju.isFar(blamed)) return reply;
  if (problem.code === "damaged") {
    await library.drop(blamed);
    canju.forget();
    if (mayFetchAgain) return answer(job, false);
  }
  const own = { code: problem.code === "damaged" ? "libraryDamaged" : "libraryOffline" };
  return reply.trouble ? { ...reply, trouble: own } : own;
}

/** Reads the packs' catalogues, and says whether it could. @param {LibraryPack[]} packs */
async function openLibrary(packs) {
  await library.start(packs);
  for (const pack of packs) {
    const found = /** @type {Members | Problem} */ (
      await answer({ route: "catalogue", parameters: { file: pack.id } })
    );
    if ("code" in found) return false;
    for (const { name, start, end } of found.files)
      if (!library.files.has(name)) library.files.set(name, { pack, start, end });
    canju.forget();
  }
  return true;
}

/** @param {Exclude<Order, "abort">} job @returns {Promise<News>} */
async function run(job) {
  present = new AbortController();
  started ??= canju.start(job.module);
  await started;
  if (job.files) canju.use(job.files);
  library.tidy();
  /** @type {News} */
  const news = {};
  if (!hasLibrary && job.packs.length > 0) {
    hasLibrary = await openLibrary(job.packs);
    const tables = [...library.files.keys()].filter((name) => name.includes("."));
    if (!present.signal.aborted) news.library = hasLibrary ? tables : null;
  }
  canju.made = new Map();
  news.answer = await answer(job);
  await library.keeping;
  return { ...news, made: canju.made };
}

/** @param {MessageEvent<Order>} event */
self.onmessage = async ({ data }) => {
  if (data === "abort") present.abort();
  else report(await run(data).catch(() => ({})));
};
