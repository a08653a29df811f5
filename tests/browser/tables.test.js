// Getting and keeping tables: in the browser, and on a server.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { canju, newPage, ROOK_AND_HORSE, scratch, startServer, table, WON } from "./harness/index.js";

const SLOW = "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w";
const HUGE = "2bakab2/9/9/9/r8/8R/9/1N7/9/3K5 w";
const filesOf = (...materials) =>
  materials.flatMap((it) => [`${it}.wdl`, `${it}.dtm`]).map((name) => [name, table(name)]);

async function visit(t, fen, { source, prelude = "", stored = [], more } = {}) {
  const page = await newPage(t, source);
  page.front.prelude = prelude;
  await page.stored(Object.fromEntries(stored));
  await page.goto(fen, more);
  return page;
}

async function solve(page, verdict) {
  await page.click("#solve");
  await page.headline(verdict);
}

describe("in the browser", () => {
  test("tables are solved to the command's bytes and kept, and the page says that the browser may clear them", async (t) => {
    const prelude = 'spy.pretend(navigator, "storage", { persisted: async () => false, persist: async () => false });';
    const page = await visit(t, ROOK_AND_HORSE, { prelude });
    await page.headline("Not in the tables");
    await page.shows("#notes", /KRKN has not been solved yet\. It takes \d tables, about [\d.]+ kB and about 1 second/);
    await solve(page, "Red wins in 10 plies");
    await page.shows("#notes", "This browser may clear the tables");
    const files = await page.stored();
    assert.ok("KRKN.dtm" in files && "KRKN.wdl" in files);
    for (const [name, bytes] of Object.entries(files)) assert.ok(table(name).equals(bytes), name);
    await page.reload();
    await page.headline("Red wins in 10 plies");
  });

  test("a double click deletes one table, which can be had back; one that others need is warned of, and then named", async (t) => {
    const page = await visit(t, ROOK_AND_HORSE, {
      stored: filesOf("KRK", "KNK", "KNKA", "KNKB", "KRKN"),
      more: "&mode=tables",
    });
    await page.click("[aria-label='Delete KNKA']", "", 2);
    await page.shows("#stored .undo");
    assert.equal(Object.keys(await page.stored()).length, 8);
    await page.click("#stored .undo");
    await page.lacks("#stored .deleted");
    assert.ok((await page.stored())["KNKA.dtm"].equals(table("KNKA.dtm")));

    await page.click("[aria-label='Delete KRK']");
    await page.shows("#stored", "some answers of these are lost: KRKN");
    await page.click("#sure");
    await page.shows("#stored", "lacks KRK");
    await page.paste("3k5/9/9/9/9/5n2R/9/9/9/4K4 w");
    await page.shows("#notes", "KRKN is here, but needs KRK.");
  });

  test("the list follows another tab, and says what each table has", async (t) => {
    const page = await visit(t, WON, { more: "&mode=tables" });
    await page.shows("#tables-help", "No tables yet");
    await page.goto(WON, "", "second");
    await page.drop(["a.wdl", table("KNKB.wdl")], ["b.dtm", table("KRK.dtm")], ...filesOf("KNK"));
    await page.shows("#notes", "This table has results alone");
    await page.useTab("first");
    await page.shows("#stored li", /KNKB.*results alone/);
    await page.shows("#stored li", /KRK.*of no use without its \.wdl file/);
    await page.shows("#stored li", /KNK ·.*to mate/);
  });

  test("tables and settings that are stored as the release stored them are used", async (t) => {
    const released = (name) => [name, readFileSync(new URL(`../release-0.1.0/files/${name}`, import.meta.url))];
    const page = await visit(t, WON, { stored: ["KNK.wdl", "KNK.dtm", "KNKB.wdl", "KNKB.dtm"].map(released) });
    await page.run(() => localStorage.setItem("canju", JSON.stringify({ notation: "wxf" })));
    await page.reload();
    await page.headline("Red wins in 9 plies");
    await page.shows("#moves", "H4-6");
  });

  test("after one visit it solves with no server", async (t) => {
    const page = await visit(t, ROOK_AND_HORSE);
    await page.until(() => navigator.serviceWorker.controller !== null);
    page.front.isOnline = false;
    await page.goto(WON);
    await solve(page, "Red wins in 9 plies");
  });

  test("it answers while it solves and lets no table be deleted; Cancel and a reload keep the finished ones", async (t) => {
    // The last table waits, so that what follows happens while it is being solved.
    const prelude = `const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (job) { job.route === "solve" && job.parameters.material === "KRKN" && !localStorage.go || post.call(this, job); };`;
    const page = await visit(t, ROOK_AND_HORSE, { prelude });
    await page.click("#solve");
    await page.mode("tables");
    await page.shows("#tables-help", /2 tables in this browser.*None can be deleted while/);
    await page.lacks("#stored .remove[aria-disabled=false]");
    await page.tap("f4", "d3");
    await page.shows("#detail", "Red to move");
    await page.click("#cancel");
    await page.mode("analyse");
    await page.shows("#notes", "It takes 1 table,");
    await page.click("#solve");
    await page.shows("#solving");
    await page.run(() => localStorage.setItem("go", "1"));
    await page.goto(ROOK_AND_HORSE);
    assert.equal("KRKN.wdl" in (await page.stored()), false);
    await solve(page, "Red wins in 10 plies");
  });

  test("a damaged table is removed and solved again", async (t) => {
    const page = await visit(t, WON, { stored: filesOf("KNK", "KNKB") });
    const good = table("KNKB.dtm");
    const scrambled = good.map((byte, i) => (i > good.length / 4 ? byte ^ 1 : byte));
    for (const bad of [scrambled, good.subarray(0, 99), [], table("KNK.dtm")]) {
      await page.stored({ "KNKB.dtm": bad });
      await page.reload();
      await page.shows("#notes", "A stored table was damaged");
      await page.shows("#notes", "This table has results alone");
      await solve(page, "Red wins in 9 plies");
      await page.lacks("#solving");
    }
  });

  test("a table that cannot be read is not removed", async (t) => {
    // The workers get a file that has a size and no bytes, as one is whose original has been moved.
    const prelude = `const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (job) { post.call(this, job.files && !localStorage.go ? { ...job, files: new Map([...job.files].map(([name, { size }]) => [name, { size }])) } : job); };`;
    const page = await visit(t, WON, { prelude, stored: filesOf("KNK", "KNKB") });
    await page.shows("#notes", "The browser cannot read its copy of KNKB");
    assert.equal(Object.keys(await page.stored()).length, 4);
    await page.run(() => localStorage.setItem("go", "1"));
    await page.reload();
    await page.headline("in 9 plies");
  });

  test("a pack from disk is copied, so that it can be moved away; then an open game gets its marks", async (t) => {
    const page = await visit(t, WON);
    await page.drop(["a.pgn", `[FEN "${WON}"]\n1. e1e0 *`]);
    await page.shows("#file-notes", "has not been solved yet");
    await page.drop(["cut short.dtm", table("KNKB.dtm").subarray(0, 99)]);
    await page.shows("#error", "cut short.dtm is damaged");
    const pack = join(scratch(t), "small.pak");
    canju("pack", "KNKB", "--out", pack);
    await page.run(() => document.querySelector("#chooser").removeAttribute("hidden"));
    await (await page.shows("#chooser")).sendKeys(pack);
    await page.shows("#tree .blunder");
    await page.lacks("#file-notes", "has not been solved yet");
    writeFileSync(pack, "something else");
    rmSync(pack);
    await page.goto(WON);
    await page.headline("Red wins in 9 plies");
  });

  test("with no room to keep them, tables still answer until the page is closed", async (t) => {
    const prelude = 'IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); };';
    const page = await visit(t, WON, { prelude });
    await solve(page, "Red wins in 9 plies");
    await page.shows("#notes", "no room to keep these tables");
    await page.reload();
    await page.headline("Not in the tables");
  });

  test("a table that is too large gets its commands, and on a small phone so does a smaller one", async (t) => {
    const page = await visit(t, HUGE);
    await page.shows("#notes", "too much for this browser");
    assert.deepEqual(await page.texts("#notes code"), [
      "canju generate KRNKAABBR",
      "canju pack KRNKAABBR --out KRNKAABBR.pak",
    ]);
    await page.paste(SLOW);
    await page.shows("#solve");
    const phone = 'spy.pretend(navigator, "userAgent", "Android Mobile"); spy.pretend(navigator, "deviceMemory", 1);';
    const small = await visit(t, SLOW, { prelude: phone });
    await small.shows("#notes", "too much for this browser");
    await small.lacks("#solve");
  });

  test("a browser without WebAssembly's vectors is told so", async (t) => {
    const page = await visit(t, WON, { prelude: "WebAssembly.validate = () => false;" });
    await page.shows("#unsupported", /浏览器太旧[\s\S]*too old/);
    await page.lacks("#board");
  });
});

describe("on a server", () => {
  test("the command that the page offers can be pasted and run, and then an open game gets its marks", async (t) => {
    const page = await visit(t, WON, { source: await startServer(t, "--dir", scratch(t)) });
    await page.shows("#notes", /about [\d.]+ kB/);
    await page.lacks("#solve");
    await page.drop(["a.pgn", `[FEN "${WON}"]\n1. e1e0 *`]);
    await page.shows("#tree");
    await page.mode("analyse");
    const env = { ...process.env, PATH: `${dirname(process.env.CANJU)}:${process.env.PATH}` };
    execSync((await page.texts("#notes code"))[0], { env, stdio: "pipe" });
    await page.click("#notes button", "Try again");
    await page.headline("Red wins in 9 plies");
    await page.mode("file");
    await page.shows("#tree .blunder");
  });

  test("with --generate it builds tables within its size, and a reload finds the job", async (t) => {
    const folder = scratch(t);
    const page = await visit(t, WON, {
      source: await startServer(t, "--dir", folder, "--generate", "--max-positions", "20G"),
    });
    await solve(page, "Red wins in 9 plies");
    assert.deepEqual(readFileSync(join(folder, "KNKB.dtm")), table("KNKB.dtm"));

    // This one takes minutes.
    await page.goto("4ka3/9/9/9/r8/8R/9/1N7/9/3K1A3 w");
    await page.click("#solve");
    await page.shows("#solving");
    await page.reload();
    await page.click("#cancel");
    await page.shows("#solve");
    assert.equal(readdirSync(folder).includes("KARNKAR.dtm"), false);

    await page.goto("2bakab2/9/9/9/r8/8R/9/1NC6/9/3K5 w");
    await page.shows("#notes code", "canju generate KRNCKAABBR");
    await page.lacks("#solve");
  });

  test("a server that has stopped is said to have, also in Set up, and the page goes on when it is back", async (t) => {
    const page = await visit(t, WON, { source: await startServer(t) });
    await page.headline("in 9 plies");
    page.front.isOnline = false;
    await page.click("#forward");
    await page.shows("#error", "Start canju serve again");
    await page.mode("edit");
    await page.shows("#error", "Start canju serve again");
    page.front.isOnline = true;
    await page.click("#retry");
    await page.lacks("#error .note");
    await page.click("#done");
    await page.headline("in 9 plies");
  });
});
