// The work that is under way, and what has come of it: a failure, or something to know.

import { Refused } from "../backend/index.js";
import { changed } from "./changes.js";

/** @import { Notice, Problem } from "../types.js" */

/** @typedef {{ problem: Problem, retry: () => unknown, text?: string }} Failure `text` is a position that was refused. */

/** Work that takes longer than this is shown, and can be cancelled. */
const SLOW_MS = 500;

export const work = {
  /** @type {Failure | null} */
  failure: null,
  /** @type {Set<Notice>} */
  notices: new Set(),
  /** @type {Set<Lane>} */
  slow: new Set(),
};

/** @param {Failure} failure */
export function fail(failure) {
  work.failure = failure;
  changed();
}

/** @param {Notice} notice */
export function tell(notice) {
  work.notices.add(notice);
  changed();
}

/** Clears away what was said of earlier work, since the user has gone on to something else. */
export function moveOn() {
  work.failure = null;
  work.notices.clear();
  changed();
}

/** Jobs of which only the latest counts: each stops the one before it. */
export class Lane {
  /** @type {{ stop: AbortController, retry: () => unknown } | null} */
  #job = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  get isBusy() {
    return this.#job !== null;
  }

  #end() {
    clearTimeout(this.#timer);
    this.#job = null;
    work.slow.delete(this);
    changed();
  }

  /**
   * A job passes its signal to all that it asks, and so goes no further once it has been stopped.
   * @param {(signal: AbortSignal) => unknown} job @param {() => unknown} retry @param {string} [text] The position that it is about.
   */
  async run(job, retry, text) {
    if (this.#job) this.#job.stop.abort();
    else this.#timer = setTimeout(() => work.slow.add(this) && changed(), SLOW_MS);
    const own = { stop: new AbortController(), retry };
    this.#job = own;
    try {
      await job(own.stop.signal);
    } catch (error) {
      if (own.stop.signal.aborted) return;
      if (!(error instanceof Refused)) throw error;
      fail({ problem: error.problem, retry, text });
    } finally {
      if (this.#job === own) this.#end();
    }
  }

  cancel() {
    if (!this.#job) return;
    this.#job.stop.abort();
    fail({ problem: { code: "cancelled" }, retry: this.#job.retry });
    this.#end();
  }
}

export function cancelSlowWork() {
  for (const lane of work.slow) lane.cancel();
}
