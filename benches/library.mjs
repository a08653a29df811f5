// How quickly the static page answers the textbook's diagrams from a library on a distant server, and again offline.
//
//     canju pack --set textbook --max-positions 300M --needed-only --generate --out textbook.pak
//     host/web/build target/site --library textbook.pak
//     CANJU_SITE=target/site node benches/library.mjs [EVERY]
//
// Each diagram has a page with nothing stored. The time runs from giving the position to the list of its moves; the bytes
// are all that come from the library, with its catalogue. With EVERY, it takes only every so many of the diagrams.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { launch } from "../tests/browser/harness/browsers.js";
import { Front } from "../tests/browser/harness/front.js";
import { Page } from "../tests/browser/harness/page.js";

const LATENCY_MS = 100;
const MOST_POSITIONS = 300e6;
/** It needs no table. */
const BARE = "3k5/9/9/9/9/9/9/9/9/4K4 w";

/** Runs in the page. Gives the milliseconds until a position's moves are listed, and the list. */
function answer(fen) {
  const [box, list] = [document.querySelector("#fen"), document.querySelector("#moves")];
  const start = performance.now();
  return new Promise((finish) => {
    const isThere = () => new URLSearchParams(location.search).get("fen") === fen.replace(" ", "_");
    const values = () => [...list.querySelectorAll("button")].map((it) => it.textContent);
    new MutationObserver(() => isThere() && finish([performance.now() - start, values()])).observe(list, {
      childList: true,
    });
    box.value = fen;
    box.form.requestSubmit();
  });
}

const rows = readFileSync(new URL("../host/page/src/endings.tsv", import.meta.url), "utf8")
  .split("\n")
  .map((row) => row.split("\t"));
const known = new Map(rows.filter((cells) => cells[4]).map(([, , , fen, result, plies]) => [fen, { result, plies }]));
const { driver, stop } = await launch(process.env.BROWSER ?? "chromium");

async function visit() {
  const front = Object.assign(await Front.start(process.env.CANJU_SITE), { latencyMs: LATENCY_MS });
  await driver.get(front.origin);
  const page = new Page(driver, front, { width: 1200, height: 760 });
  await page.goto(BARE);
  await page.hasFen(BARE);
  await page.until(() => navigator.serviceWorker.controller !== null);
  return page;
}

const first = await visit();
const { endings } = await first.run(async () => (await import("./backend/index.js")).ask("endings", {}));
first.front.stop();
const fens = [
  ...new Set(endings.filter(({ positions }) => positions && positions <= MOST_POSITIONS).map(({ fen }) => fen)),
];

const runs = [];
for (const fen of fens.filter((_, i) => i % Number(process.argv[2] ?? 1) === 0)) {
  const page = await visit();
  const [online, moves] = await page.run(answer, fen);
  const { result, plies } = known.get(fen);
  assert.ok(
    moves.every((move) => /Win|Draw|Loss/.test(move)),
    `${fen}: ${moves}`,
  );
  assert.match(moves[0], new RegExp(`${result}${plies ? ` in ${plies}` : ""}$`, "i"), fen);
  const { requests, bytes } = page.front.library;
  page.front.isOnline = false;
  await page.goto(BARE);
  await page.hasFen(BARE);
  const [offline, again] = await page.run(answer, fen);
  assert.deepEqual(again, moves, fen);
  page.front.stop();
  runs.push({ online, offline, requests, kB: bytes / 1000 });
  console.error(fen, result, Object.values(runs.at(-1)).map(Math.round).join(" "));
}
await stop();

console.log(`${runs.length} diagrams: median, ninth decile, most`);
for (const name of Object.keys(runs[0])) {
  const sorted = runs.map((run) => run[name]).sort((a, b) => a - b);
  console.log(name, ...[0.5, 0.9, 1].map((share) => Math.round(sorted[Math.ceil(share * sorted.length) - 1])));
}
