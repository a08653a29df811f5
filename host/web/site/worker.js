// A worker of the static page. It answers one job at a time, from the WebAssembly module.

import { Module } from "./module.js";

/** @import { Job, News } from "./messages.js" */

/** @param {News} news */
const report = (news) => postMessage(news);

const canju = new Module();
canju.advance = (/** @type {number} */ done) => report({ done });
/** @type {Promise<void> | undefined} */
let started;

/** @param {MessageEvent<Job & { module: WebAssembly.Module }>} event */
self.onmessage = async ({ data: { module, route, parameters, file, files } }) => {
  try {
    started ??= canju.start(module);
    await started;
    if (files) canju.use(files);
    canju.made = new Map();
    report({ answer: canju.call(route, parameters, file), made: canju.made });
  } catch (error) {
    report({ failure: String(error) });
  }
};
