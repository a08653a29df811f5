// The back end of the static page: canju's WebAssembly module in workers, with its tables in the
// browser's storage. It takes the place of the server's file of this name.

import { Shelf } from "./shelf.js";

/** @import { Backend, Files, Missing, Notice, Parameters, Refusal } from "./types.js" */
/** @import { Job, News } from "./messages.js" */

/** Solving keeps everything in memory: for a table of this many positions, up to about 1 GB. */
const MOST_POSITIONS = 300e6;
/** The name under which a file from disk is checked. No table has it. */
const VISITOR = "visitor";

// The page's policy lets no text become a script's address unless it passes through here.
const scripts = window.trustedTypes?.createPolicy("workers", { createScriptURL: (name) => name });
/** @param {"worker.js" | "offline.js"} name */
const script = (name) => scripts?.createScriptURL(name) ?? name;

const shelf = new Shelf();
/** @type {(notice: Notice) => void} */
let tell = () => {};
/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

function compile() {
  // Not every file server gives the type that compiling a stream asks for.
  compiled ??= fetch("canju.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer()));
  compiled.catch(() => {
    compiled = undefined;
  });
  return compiled;
}

/** One worker, which takes one job at a time. After a failure it starts afresh. */
class Helper {
  /** @type {Worker | undefined} */
  #worker;
  /** The files that it has been given. @type {Files | undefined} */
  #files;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {(news: News) => void} */
  #hear = () => {};

  /** Ends the worker, and with it the job that it has. */
  stop() {
    this.#worker?.terminate();
    this.#worker = this.#files = undefined;
    this.#hear({ failure: "stopped" });
  }

  /** @param {Job} job @param {(done: number) => void} advance @returns {Promise<News>} */
  async #run(job, advance) {
    const module = await compile().catch(() => null);
    if (!module) return { failure: "no module" };
    this.#worker ??= new Worker(script("worker.js"), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = () => this.stop();
    this.#worker.postMessage({ ...job, module, files: job.files === this.#files ? undefined : job.files });
    this.#files = job.files;
    /** @type {News} */
    const news = await new Promise((finish) => {
      this.#hear = (news) => (news.done === undefined ? finish(news) : advance(news.done));
    });
    if (news.failure) this.stop();
    return news;
  }

  /** @param {Job} job @param {(done: number) => void} advance */
  run(job, advance = () => {}) {
    const news = this.#queue.then(() => this.#run(job, advance));
    this.#queue = news;
    return news;
  }
}

const prober = new Helper();

/** Removes the table that an answer has found damaged, and says whether there was one. @param {News} news */
async function removeDamaged({ answer }) {
  const file = answer?.trouble?.kind === "damaged" && answer.trouble.file;
  if (!file || !shelf.files.has(file)) return false;
  await shelf.remove([file]);
  tell("replaced");
  return true;
}

/** @param {string} route @param {Parameters} parameters @param {Blob} [file] @returns {Promise<any>} */
async function ask(route, parameters, file) {
  const news = await prober.run({ route, parameters, file, files: shelf.files });
  if (await removeDamaged(news)) return ask(route, parameters, file);
  return news.answer ?? { error: news.failure, phrase: "crashed" };
}

/** @param {Files} files */
async function keep(files) {
  if (!(await shelf.add(files))) tell("notKept");
}

/** @param {Missing} missing @param {(done: number) => void} advance @param {AbortSignal} signal @returns {Promise<Refusal | null>} */
async function build({ jobs, metric }, advance, signal) {
  // It has a worker of its own, so that the page can go on asking, and its memory goes with it.
  const solver = new Helper();
  signal.addEventListener("abort", () => solver.stop());
  const total = jobs.reduce((sum, job) => sum + job.positions, 0);
  let finished = 0;
  try {
    for (const { material, positions } of jobs) {
      if (signal.aborted) break;
      const job = { route: "solve", parameters: { material, metric }, files: shelf.files };
      const news = await solver.run(job, (done) => advance((finished + done * positions) / total));
      // Asking again then offers to solve the damaged table too.
      if (signal.aborted || (await removeDamaged(news))) break;
      if (!news.made || news.answer?.error) return { error: "", phrase: "outOfMemory" };
      await keep(news.made);
      finished += positions;
    }
    return null;
  } finally {
    solver.stop();
  }
}

/** @param {File} file @returns {Promise<Refusal | null>} */
async function open(file) {
  const { answer, failure } = await prober.run({
    route: "inspect",
    parameters: { file: VISITOR },
    files: new Map([[VISITOR, file]]),
  });
  if (!answer?.files) return { error: `${answer?.error ?? failure}`.replace(VISITOR, () => file.name) };
  await keep(new Map(answer.files.map(({ name, start, end }) => [name, file.slice(start, end)])));
  return null;
}

/** @type {Backend} */
export const backend = {
  async start(listener) {
    tell = listener;
    compile();
    // Browsers offer this only to a page that is local or encrypted. Elsewhere it needs the network.
    navigator.serviceWorker?.register(script("offline.js"), { updateViaCache: "none" }).catch(() => {});
    await shelf.load();
    return MOST_POSITIONS;
  },
  ask,
  build,
  secondsPerPosition: 90e-9,
  storage: { list: () => shelf.list(), remove: (name) => shelf.remove(shelf.filesOf(name)), open },
};
