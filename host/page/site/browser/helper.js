// The page's end of a worker.

/** @import { Files } from "../types.js" */
/** @import { Job, News } from "./protocol.js" */

// The page's policy lets no text become a script's address unless it passes through here.
const scripts = window.trustedTypes?.createPolicy("workers", { createScriptURL: (name) => name });
/** @param {"browser/worker.js" | "offline.js"} name */
export const script = (name) => scripts?.createScriptURL(name) ?? name;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

export function compile() {
  // Not every file server gives the type that compiling a stream asks for.
  compiled ??= fetch("canju.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer()));
  return compiled.catch(() => {
    compiled = undefined;
  });
}

/** One worker, which takes one job at a time. After a failure it starts afresh. */
export class Helper {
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
    this.#hear({});
  }

  /** @param {Job} job @param {AbortSignal | undefined} signal @param {(done: number) => void} advance @returns {Promise<News>} */
  async #run(job, signal, advance) {
    const module = await compile();
    if (!module || signal?.aborted) return {};
    this.#worker ??= new Worker(script("browser/worker.js"), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = () => this.stop();
    this.#worker.postMessage({ ...job, module, files: job.files === this.#files ? undefined : job.files });
    this.#files = job.files;
    const abort = () => this.#worker?.postMessage("abort");
    signal?.addEventListener("abort", abort);
    /** @type {News} */
    const news = await new Promise((finish) => {
      this.#hear = (news) => (news.done === undefined ? finish(news) : advance(news.done));
    });
    signal?.removeEventListener("abort", abort);
    if (!news.answer) this.stop();
    return news;
  }

  /** @param {Job} job @param {AbortSignal} [signal] @param {(done: number) => void} advance */
  run(job, signal, advance = () => {}) {
    const news = this.#queue.then(() => this.#run(job, signal, advance));
    this.#queue = news;
    return news;
  }

  /**
   * Runs a long job in a worker of its own. The page can then go on asking, the signal stops the job at once,
   * and its memory goes with it.
   * @param {Job} job @param {AbortSignal} [signal] @param {(done: number) => void} [advance]
   */
  static async apart(job, signal, advance) {
    const helper = new Helper();
    signal?.addEventListener("abort", () => helper.stop());
    const news = await helper.run(job, signal, advance);
    helper.stop();
    return news;
  }
}
