// What the browser tests share. tests/browser/run starts them.
//
// $CANJU is the command, $CANJU_SITE the folder that host/web/build wrote, and $CANJU_DIR holds KNKA, KNKB, KRKN
// and KRKR. $BROWSER is chromium, firefox or webkit, and $SCREEN desktop or phone.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, describe } from "node:test";
import { launch } from "./browsers.js";
import { Front } from "./front.js";
import { Page } from "./page.js";

export const WON = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
export const ROOK_AND_HORSE = "3k5/9/9/9/9/5n2R/9/9/9/5K3 b";
export const BROWSER = process.env.BROWSER ?? "chromium";
export const SCREEN = process.env.SCREEN ?? "desktop";
const SIZES = { desktop: { width: 1200, height: 760 }, phone: { width: 360, height: 640 } };

export const canju = (...words) => execFileSync(process.env.CANJU, words, { encoding: "utf8", stdio: "pipe" });
export const table = (name) => readFileSync(join(process.env.CANJU_DIR, name));
/** What the command says of the position on the board. */
export const probe = async (page) => JSON.parse(canju("probe", await page.value("#fen"), "--json"));

/** A folder that is deleted when the test ends. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "canju 棋-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts `canju serve`, and gives its URL. */
export async function startServer(t, ...flags) {
  const server = spawn(process.env.CANJU, ["serve", "--port", "0", "--json", ...flags], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  t.after(() => server.kill());
  return JSON.parse((await once(createInterface(server.stdout), "line"))[0]).url;
}

let browser;
after(async () => (await browser)?.stop());

/** A page with nothing stored, from a folder or a server. The test fails on any script error or blocked load. */
export async function newPage(t, source = process.env.CANJU_SITE) {
  browser ??= launch(BROWSER);
  const [{ driver }, front] = [await browser, await Front.start(source)];
  t.after(async () => {
    await driver.get("about:blank");
    front.stop();
    assert.deepEqual(front.faults, []);
  });
  await driver.get(front.origin);
  return new Page(driver, front, SIZES[SCREEN]);
}

/** Runs some tests with each back end. They get a function that opens a position, with the small tables at hand. */
export function withBothBackEnds(tests) {
  for (const backEnd of ["server", "static"]) {
    describe(backEnd, () => {
      tests(async (t, fen, more = "", prelude = "") => {
        const page = await newPage(t, backEnd === "server" ? await startServer(t) : undefined);
        page.front.prelude = prelude;
        const names = readdirSync(process.env.CANJU_DIR).filter((name) => /\.(wdl|dtm)$/.test(name));
        if (backEnd === "static") await page.stored(Object.fromEntries(names.map((name) => [name, table(name)])));
        await page.goto(fen, more);
        return page;
      }, backEnd);
    });
  }
}
