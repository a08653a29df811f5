// Getting tables from the page: in the browser, and on a server.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  headline,
  link,
  mode,
  newProfile,
  scratch,
  shows,
  startFileServer,
  startServer,
  useBrowser,
  WON,
} from "./harness.js";

const ROOK_AND_HORSE = "3k5/9/9/9/9/5n2R/9/9/9/5K3 b";
const SLOW = "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w";
const HUGE = "2bakab2/9/9/9/r8/8R/9/1N7/9/3K5 w";

const table = (name) => join(process.env.CANJU_DIR, name);

useBrowser();

async function visit(t, site, fen) {
  t.after(site.stop);
  const page = await (await newProfile(t, site.url)).newPage();
  await page.goto(link(site.url, fen));
  return page;
}

async function solve(page, verdict) {
  await page.click("#solve");
  await headline(page, verdict);
}

/** Reads the stored files, and before that replaces some. */
const stored = (page, changed = {}) =>
  page.evaluate(async (changed) => {
    const outcome = (request) =>
      new Promise((succeed) => request.addEventListener("success", () => succeed(request.result)));
    const database = await outcome(indexedDB.open("canju"));
    const store = database.transaction("files", "readwrite").objectStore("files");
    for (const [name, bytes] of Object.entries(changed)) store.put(new Blob([new Uint8Array(bytes)]), name);
    const [names, blobs] = await Promise.all([outcome(store.getAllKeys()), outcome(store.getAll())]);
    const contents = await Promise.all(blobs.map(async (blob) => [...new Uint8Array(await blob.arrayBuffer())]));
    database.close();
    return Object.fromEntries(names.map((name, i) => [name, contents[i]]));
  }, changed);

describe("in the browser", () => {
  test("the first load is under 1 MB compressed", () => {
    const folder = process.env.CANJU_SITE;
    const sizes = readdirSync(folder).map((name) => gzipSync(readFileSync(join(folder, name))).length);
    const total = sizes.reduce((sum, size) => sum + size);
    assert.ok(total < 1e6, `${total} bytes`);
  });

  test("tables are solved to the command's bytes, kept, listed and deleted", async (t) => {
    const page = await visit(t, await startFileServer(), ROOK_AND_HORSE);
    await headline(page, "Not in the tables");
    await shows(
      page,
      "#notes",
      /KRKN has not been solved yet\. It takes \d tables, about [\d.]+ kB and about 1 second/,
    );
    await solve(page, "Red wins in 10 plies");
    const files = await stored(page);
    assert.ok("KRKN.dtm" in files && "KRKN.wdl" in files);
    for (const [name, bytes] of Object.entries(files))
      assert.ok(readFileSync(table(name)).equals(Buffer.from(bytes)), name);

    await page.reload();
    await headline(page, "Red wins in 10 plies");
    await mode(page, "tables");
    await page.click("[aria-label='Delete KRKN']");
    await headline(page, "Not in the tables");
    assert.equal("KRKN.dtm" in (await stored(page)), false);
  });

  test("tables and settings that are stored as the release stored them are used", async (t) => {
    const page = await visit(t, await startFileServer(), WON);
    await headline(page, "Not in the tables");
    const released = (name) => [...readFileSync(new URL(`../release-0.1.0/files/${name}`, import.meta.url))];
    const names = ["KNK.wdl", "KNK.dtm", "KNKB.wdl", "KNKB.dtm"];
    await stored(page, Object.fromEntries(names.map((name) => [name, released(name)])));
    await page.evaluate(() => localStorage.setItem("canju", JSON.stringify({ notation: "wxf" })));
    await page.reload();
    await headline(page, "Red wins in 9 plies");
    await shows(page, "#moves", /H4-6/);
  });

  test("after one visit it solves with no server", async (t) => {
    const site = await startFileServer();
    const page = await visit(t, site, ROOK_AND_HORSE);
    await page.evaluate(() => navigator.serviceWorker.ready);
    site.stop();
    await page.goto(link(site.url, WON));
    await solve(page, "Red wins in 9 plies");
  });

  test("the page answers while it solves, and neither Cancel nor a closed tab leaves half a table", async (t) => {
    const page = await visit(t, await startFileServer(), SLOW);
    const isUnderWay = (tab) => tab.waitForFunction(() => document.querySelector("progress")?.value > 0.1);
    await page.click("#solve");
    await isUnderWay(page);
    await page.click("#moves button");
    await shows(page, "#detail", "Black to move");
    await page.click("#cancel");
    await page.goto(link(page.url().split("?")[0], SLOW));
    await page.click("#solve");
    await isUnderWay(page);
    const [next, address] = [await page.context().newPage(), page.url()];
    await page.close();

    await next.goto(address);
    await headline(next, "Not in the tables");
    assert.equal("KRCKR.dtm" in (await stored(next)), false);
    await solve(next, "Red wins in 23 plies");
  });

  test("a damaged table is removed and solved again", async (t) => {
    const page = await visit(t, await startFileServer(), WON);
    await solve(page, "in 9 plies");
    const { "KNKB.dtm": good, "KNK.dtm": other } = await stored(page);
    const scrambled = good.map((byte, i) => (i > good.length / 4 ? byte ^ 1 : byte));
    for (const bad of [scrambled, good.slice(0, 99), [], other]) {
      await stored(page, { "KNKB.dtm": bad });
      await page.reload();
      await shows(page, "#notes", "A stored table was damaged");
      await shows(page, "#notes", "This table has results alone");
      await solve(page, "Red wins in 9 plies");
    }
  });

  test("with no room to keep them, tables still answer until the page is closed", async (t) => {
    const site = await startFileServer();
    t.after(site.stop);
    const page = await (await newProfile(t, site.url)).newPage();
    const tools = await page.context().newCDPSession(page);
    await tools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize: 1 });
    await page.goto(link(site.url, ROOK_AND_HORSE));
    await solve(page, "Red wins in 10 plies");
    await shows(page, "#notes", "no room to keep these tables");
    await page.reload();
    await headline(page, "Not in the tables");
    await solve(page, "Red wins in 10 plies");
  });

  test("table files are opened from disk, and a broken one is refused", async (t) => {
    const page = await visit(t, await startFileServer(), WON);
    await headline(page, "Not in the tables");
    const broken = join(scratch(), "cut short.dtm");
    writeFileSync(broken, readFileSync(table("KNKB.dtm")).subarray(0, 99));
    await page.setInputFiles("#chooser", broken);
    await shows(page, "#error", "cut short.dtm");
    await page.setInputFiles(
      "#chooser",
      ["KNKB", "KNK"].flatMap((name) => [table(`${name}.wdl`), table(`${name}.dtm`)]),
    );
    await headline(page, "Red wins in 9 plies");
  });

  test("a table that is too large gets its commands", async (t) => {
    const page = await visit(t, await startFileServer(), HUGE);
    await shows(page, "#notes", "too much for this browser");
    assert.deepEqual(await page.locator("#notes code").allTextContents(), [
      "canju generate KRNKAABBR",
      "canju pack KRNKAABBR --out KRNKAABBR.pak",
    ]);
  });
});

describe("on a server", () => {
  test("the command that the page offers can be pasted and run", async (t) => {
    const page = await visit(t, await startServer("--dir", scratch()), WON);
    await shows(page, "#notes", /about [\d.]+ kB/);
    assert.equal(await page.locator("#solve").count(), 0);
    const env = { ...process.env, PATH: `${dirname(process.env.CANJU)}:${process.env.PATH}` };
    execSync(await page.textContent("#notes code"), { env, stdio: "pipe" });
    await page.click("#notes button:text('Try again')");
    await headline(page, "Red wins in 9 plies");
  });

  test("with --generate it builds tables, within its size", async (t) => {
    const folder = scratch();
    const site = await startServer("--dir", folder, "--generate");
    const page = await visit(t, site, WON);
    await solve(page, "Red wins in 9 plies");
    assert.deepEqual(readFileSync(join(folder, "KNKB.dtm")), readFileSync(table("KNKB.dtm")));

    await page.goto(link(site.url, SLOW));
    await page.click("#solve");
    await page.click("#cancel");
    await page.locator("#solve").waitFor();
    assert.equal(readdirSync(folder).includes("KRCKR.dtm"), false);

    await page.goto(link(site.url, HUGE));
    await shows(page, "#notes code", "canju generate KRNKAABBR");
    assert.equal(await page.locator("#solve").count(), 0);
  });

  test("a server that has stopped is said to have", async (t) => {
    const site = await startServer();
    const page = await visit(t, site, WON);
    await headline(page, "in 9 plies");
    site.stop();
    await page.click("#forward");
    await shows(page, "#error", "Start canju serve again");
  });
});
