// The back end that asks `canju serve`. The static page has another file of this name.

/** @import { Backend, Parameters } from "./types.js" */

const POLL_MS = 200;

/** @param {string} route @param {Parameters} parameters @param {Blob} [file] */
async function ask(route, parameters, file) {
  const form = new URLSearchParams(parameters);
  const request = { method: "POST", headers: { "X-Canju-Page": "1" }, body: file ?? form };
  try {
    return await (await fetch(file ? `page/${route}?${form}` : `page/${route}`, request)).json();
  } catch {
    return { error: "offline", phrase: "offline" };
  }
}

/** @type {Backend} */
export const backend = {
  start: async () => (await ask("most", {})).most ?? 0,
  ask,
  async build({ material, metric }, advance, signal) {
    let state = await ask("build", { material, metric });
    while (state.stage === "working") {
      advance(state.done);
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      state = await ask(signal.aborted ? "cancel" : "progress", {});
    }
    if (state.stage === "failed") return { error: "failed", phrase: "buildFailed" };
    return state.error ? state : null;
  },
  secondsPerPosition: 25e-9,
  storage: null,
};
