// The library beside the static page. $CANJU_LIBRARY is a page with a pack of the tables in $CANJU_DIR, in small parts.

import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newPage, probe, ROOK_AND_HORSE, WON } from "./harness/index.js";

const SITE = process.env.CANJU_LIBRARY;

async function isRankedAsByTheCommand(page) {
  const value = ({ result, plies }) =>
    ({ win: "Win", draw: "Draw", loss: "Loss" })[result] + (result === "draw" ? "" : ` in ${plies}`);
  const { moves } = await probe(page);
  assert.deepEqual(
    await page.texts("#moves .name"),
    moves.map(({ move }) => move),
  );
  assert.deepEqual(await page.texts("#moves .value"), moves.map(value));
}

test("it answers from a part of the library, and then again offline", async (t) => {
  const page = await newPage(t, SITE);
  await page.goto(ROOK_AND_HORSE);
  await page.headline("Red wins in 10 plies");
  await isRankedAsByTheCommand(page);
  const parts = readdirSync(join(SITE, "library")).map((name) => statSync(join(SITE, "library", name)).size);
  assert.ok(parts.length > 5 && Math.max(...parts) === 10 << 10);
  assert.ok(page.front.library.bytes < parts.reduce((a, b) => a + b) * 0.8, `${page.front.library.bytes} bytes`);
  await page.click("#fetch-line");
  await page.shows("#line > span:nth-child(6)");

  await page.until(() => navigator.serviceWorker.controller !== null);
  page.front.isOnline = false;
  await page.reload();
  await page.headline("Red wins in 10 plies");
  await isRankedAsByTheCommand(page);
  await page.paste("3k5/9/9/9/8r/9/9/9/R8/4K4 w");
  await page.shows("#notes", "has not been fetched yet");
  await page.headline("No answer");
  page.front.isOnline = true;
  await page.click("#retry");
  await page.headline("Red wins in 3 plies");
  await isRankedAsByTheCommand(page);
});

test("a server that knows no ranges will do", async (t) => {
  const page = await newPage(t, SITE);
  page.front.knowsRanges = false;
  await page.goto(WON);
  await page.headline("Red wins in 9 plies");
  await page.mode("tables");
  await page.shows("#tables-help", "The library beside this page has 6 tables");
});

test("bytes that fail their checksum give no answer, and are not kept", async (t) => {
  const page = await newPage(t, SITE);
  await page.goto(WON);
  await page.headline("Red wins in 9 plies");
  page.front.spoil = (bytes) => bytes.map((byte, i) => byte ^ Number(i % 512 === 99));
  await page.paste(ROOK_AND_HORSE);
  await page.shows("#notes", "fails its checksum");
  page.front.spoil = (bytes) => bytes;
  await page.reload();
  await page.headline("Red wins in 10 plies");
});

test("exercises, marks and the solving of a table that it lacks all use it", async (t) => {
  const page = await newPage(t, SITE);
  await page.goto(WON, "&mode=learn");
  await page.set("#drill-material", "KRKN");
  await page.click("#practise");
  await page.shows("#notes", "Red to play and win");
  await page.drop(["a.pgn", `[FEN "${WON}"]\n1. e1e0 *`]);
  await page.shows("#tree .blunder");
  await page.paste("3k5/4a4/9/9/2b6/9/9/N8/9/4K4 w");
  await page.shows("#notes", "It takes 1 table,");
  await page.click("#solve");
  await page.shows("#moves .value");
  assert.deepEqual(Object.keys(await page.stored()), ["KNKAB.dtm", "KNKAB.wdl"]);
});
