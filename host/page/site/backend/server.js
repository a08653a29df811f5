// The back end that asks `canju serve`.

/** @import { Builder } from "../messages.js" */
/** @import { Asking, Backend, Listener, Parameters, Problem } from "../types.js" */

const POLL_MS = 200;
/** The list of tables is asked for again at every so many polls. */
const POLLS_A_LIST = 5;
/** What the server takes of a file. It may hang up on more, before the browser has heard why. */
const MOST_FILE_BYTES = 16 << 20;

/** @type {Record<number, "forbidden" | "fileTooLarge" | "busy">} */
const BY_STATUS = { 403: "forbidden", 413: "fileTooLarge", 503: "busy" };

/** @type {Listener | undefined} */
let listener;

/** @param {string} route @param {Parameters} parameters @param {Asking} asking */
async function ask(route, parameters, { file, signal } = {}) {
  if (file && file.size > MOST_FILE_BYTES) return { code: "fileTooLarge" };
  const form = new URLSearchParams(parameters);
  const request = { method: "POST", headers: { "X-Canju-Page": "1" }, body: file ?? form, signal };
  try {
    const response = await fetch(file ? `page/${route}?${form}` : `page/${route}`, request);
    return response.ok ? await response.json() : { code: BY_STATUS[response.status] ?? "offline" };
  } catch {
    return { code: "offline" };
  }
}

/** @type {Backend} */
export const server = {
  async start(given) {
    listener = given;
    return { most: 0, job: null, ...(await ask("builder", {})) };
  },
  ask,
  async build(missing, advance, signal) {
    /** @type {Builder | Problem} */
    let state = await (missing
      ? ask("build", { material: missing.material, metric: missing.metric })
      : ask("builder", {}));
    for (let polls = 1; "job" in state && state.job?.stage === "working"; polls++) {
      advance(state.job.done);
      if (polls % POLLS_A_LIST === 0) listener?.tablesChanged();
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      state = await ask(signal.aborted ? "cancel" : "builder", {});
    }
    if ("code" in state) return state;
    return state.job?.stage === "failed" ? { code: "buildFailed" } : null;
  },
  secondsPerPosition: 25e-9,
  storage: null,
};
