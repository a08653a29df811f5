// Tables that are missing or damaged: what the page says of them, and building them.

import { backend } from "./backend.js";
import { button, html, note } from "./dom.js";
import { fail, setMode } from "./game.js";
import { state, update, words } from "./state.js";

/** @import { Missing, Trouble } from "./types.js" */

/** It stays from one drawing of the page to the next, and so moves without any. */
const bar = html("progress", { max: 1 });

export async function listTables() {
  const reply = await backend.ask("tables", {});
  if (!("error" in reply)) update(reply);
}

/** @param {Missing} missing @param {() => unknown} resume what was waiting for the tables. */
async function solve(missing, resume) {
  const stop = new AbortController();
  bar.value = 0;
  update({ solving: { material: missing.material, cancel: () => stop.abort() }, failure: null, notice: null });
  const refusal = await backend.build(missing, (done) => Object.assign(bar, { value: done }), stop.signal);
  // It goes on first, so that the offer does not show again meanwhile.
  if (!refusal && !stop.signal.aborted) await resume();
  state.solving = null;
  if (refusal) fail({ ...refusal, trouble: refusal.trouble ?? missing }, resume);
  await listTables();
  update();
}

export function progressNote() {
  const { solving } = state;
  if (!solving) return [];
  bar.ariaLabel = words().solving(solving.material);
  const cancel = button({ id: "cancel", click: solving.cancel }, words().cancel);
  return [note("", bar.ariaLabel, html("div", { class: "row" }, bar, cancel))];
}

/** The commands that get a table, for one that the page cannot build. @param {Missing} missing */
function commands({ command, material }) {
  const code = (/** @type {string} */ text) => html("code", {}, text);
  if (!backend.storage) return [words().buildByCommand, code(command), state.most ? "" : words().orServeGenerate];
  const pack = `${command.replace("generate", "pack")} --out ${material}.pak`;
  return [words().buildAndPack, code(command), code(pack)];
}

/**
 * What is wrong, and a next step.
 * @param {Trouble} trouble @param {() => unknown} retry @param {boolean} hasFailed whether building has been tried.
 */
export function troubleNote(trouble, retry, hasFailed = false) {
  const text = words();
  const action = (/** @type {string} */ label, /** @type {() => unknown} */ click) => button({ click }, label);
  const row = (/** @type {HTMLElement[]} */ ...buttons) => html("div", { class: "row" }, ...buttons);
  if (trouble.kind === "noTable") {
    return note(
      "bad",
      text.noTable,
      row(
        action(text.edit, () => setMode("edit")),
        action(text.endings, () => setMode("learn")),
      ),
    );
  }
  if (trouble.kind === "damaged") {
    return note(
      "bad",
      text.damaged,
      trouble.remedy ? html("code", {}, trouble.remedy) : "",
      row(action(text.retry, retry)),
    );
  }
  const sum = (/** @type {"positions" | "bytes"} */ field) =>
    trouble.jobs.reduce((total, job) => total + job[field], 0);
  const lack = trouble.hasResults ? text.noDistances(trouble.material) : text.noResults(trouble.material);
  const cost = lack + text.cost(trouble.jobs.length, sum("bytes"), sum("positions") * backend.secondsPerPosition);
  const fits = trouble.jobs.every((job) => job.positions <= state.most);
  if (!fits || hasFailed) return note("bad", cost, " ", ...commands(trouble), row(action(text.retry, retry)));
  const label = backend.storage ? text.solveHere : text.solveOnServer;
  return note("", cost, row(button({ id: "solve", class: "primary", click: () => solve(trouble, retry) }, label)));
}
