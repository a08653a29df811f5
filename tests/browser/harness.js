// What the browser tests share: the two back ends, Chromium, and ways to use the page.
//
// $CANJU is the command, $CANJU_SITE the folder that host/web/build wrote, and $CANJU_DIR holds
// KNKA, KNKB, KRKN and KRKR. With $SCREENSHOTS set to a folder, pictures of the page are left there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe } from "node:test";
import { chromium } from "playwright-core";

export const WON = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
export const DESKTOP = { viewport: { width: 1200, height: 760 } };
export const PHONE = { viewport: { width: 360, height: 720 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

export const canju = (...words) => execFileSync(process.env.CANJU, words, { encoding: "utf8", stdio: "pipe" });

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts `canju serve`. */
export async function startServer(...flags) {
  const words = ["serve", "--port", "0", "--json", ...flags];
  const server = spawn(process.env.CANJU, words, { stdio: ["ignore", "pipe", "ignore"] });
  const { url } = JSON.parse((await once(createInterface(server.stdout), "line"))[0]);
  return { url, stop: () => server.kill() };
}

/** Starts a file server as plain as they come: under a path, with no type for WebAssembly and no other header. */
export async function startFileServer() {
  const path = "/club/end%20games/";
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer((request, response) => {
    const [, name] = request.url.split("?")[0].split(path);
    try {
      const file = name === "" ? "index.html" : name;
      const body = readFileSync(join(process.env.CANJU_SITE, file));
      response.writeHead(200, { "Content-Type": types[extname(file)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}${path}`, stop: () => server.close().closeAllConnections() };
}

/** A folder that is deleted with the process. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "canju 棋-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

let browser;

export function useBrowser() {
  before(async () => {
    browser = await launch();
  });
  after(() => browser?.close());
}

/** A browser's profile with nothing stored. The test fails on any script error, blocked load or outside request. */
export async function newProfile(t, url, options = DESKTOP) {
  const context = await browser.newContext({ locale: "en-GB", ...options });
  context.setDefaultTimeout(60_000);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (line) => /Content.Security/i.test(line.text()) && faults.push(line.text()));
  context.on("request", (it) => it.url().startsWith(url) || it.url().startsWith("blob:") || faults.push(it.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}

export const link = (url, fen, more = "") => (fen ? `${url}?fen=${encodeURIComponent(fen)}${more}` : url);

/** Runs some tests with each back end. They get a function that opens a position, with the small tables at hand. */
export function withBothBackEnds(tests) {
  useBrowser();
  for (const [name, start] of Object.entries({ server: startServer, static: startFileServer })) {
    describe(name, () => {
      let site, pack;
      before(async () => {
        site = await start();
        pack = join(scratch(), "small.pak");
        canju("pack", "KNKA", "KNKB", "KRKN", "KRKR", "--out", pack);
      });
      after(() => site.stop());
      tests(async (t, fen, options = DESKTOP, more = "") => {
        const page = await (await newProfile(t, site.url, options)).newPage();
        if (name === "static") {
          await page.goto(link(site.url, WON, "&mode=tables"));
          await page.locator("#tables-help:not(:empty)").waitFor();
          await page.setInputFiles("#chooser", pack);
          await shows(page, "#stored", "KRKN");
        }
        await page.goto(link(site.url, fen, more));
        return page;
      }, name);
    });
  }
}

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
export const headline = (page, text) => shows(page, "#headline", text);
export const mode = async (page, name) => {
  await page.click(`#modes [value=${name}]`);
  await page.locator(`#modes [value=${name}][aria-pressed=true]`).waitFor();
};
export const hasFen = (page, fen) => page.waitForFunction((it) => document.querySelector("#fen").value === it, fen);

export async function centre(page, square) {
  const box = await page.locator(`#squares [value=${square}]`).boundingBox();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

export async function click(page, ...squares) {
  for (const square of squares) await page.mouse.click(...(await centre(page, square)));
}

/** The moves that have been played, as the address has them. */
export const played = (page) =>
  page.evaluate(() => new URLSearchParams(location.search).get("moves")?.split(",") ?? []);

export const hasPlayed = (page, plies) =>
  page.waitForFunction(
    (it) => (new URLSearchParams(location.search).get("moves")?.split(",").length ?? 0) === it,
    plies,
  );

/** Makes a move against the table, and waits for its answer or for the game's end. */
export async function move(page, iccs) {
  const plies = (await played(page)).length;
  await click(page, iccs.slice(0, 2), iccs.slice(2));
  await page.waitForFunction((it) => {
    const count = new URLSearchParams(location.search).get("moves")?.split(",").length ?? 0;
    return count === it + 2 || (count === it + 1 && /Game over/.test(document.querySelector("#detail").textContent));
  }, plies);
}

export const isOver = async (page) => /Game over/.test(await page.textContent("#detail"));

/** What the command says of the position on the board. */
export const probe = async (page) => JSON.parse(canju("probe", await page.inputValue("#fen"), "--json"));

export async function paste(page, text) {
  await page.fill("#fen", text);
  await page.press("#fen", "Enter");
}

export async function picture(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true, animations: "disabled" });
}
