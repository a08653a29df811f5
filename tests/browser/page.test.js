// Drives the board page in Chromium. $CANJU is the command, and $CANJU_DIR holds KNKB and KRKN.
// With $SCREENSHOTS set to a folder, pictures of the page are left there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const WON = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
const DESKTOP = { viewport: { width: 1200, height: 760 } };
const PHONE = { viewport: { width: 360, height: 720 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

let server, url, browser;

before(async () => {
  server = spawn(process.env.CANJU, ["serve", "--port", "0", "--json"], { stdio: ["ignore", "pipe", "ignore"] });
  url = JSON.parse((await once(createInterface(server.stdout), "line"))[0]).url;
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  server.kill();
  await browser?.close();
});

/** Opens a position. The test fails on any script error, blocked load or outside request. */
async function open(t, fen, options = DESKTOP) {
  const context = await browser.newContext({ locale: "en-GB", ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(20000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content.Security|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(fen ? `${url}?fen=${encodeURIComponent(fen)}` : url);
  return page;
}

const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const headline = (page, text) => shows(page, "#headline", text);

async function centre(page, square) {
  const box = await page.locator("#board").boundingBox();
  const [x, y] = [70 + 100 * "abcdefghi".indexOf(square[0]), 970 - 100 * Number(square[1])];
  return [box.x + (x * box.width) / 940, box.y + (y * box.height) / 1040];
}

async function click(page, ...squares) {
  for (const square of squares) await page.mouse.click(...(await centre(page, square)));
}

async function paste(page, text) {
  await page.fill("#fen", text);
  await page.press("#fen", "Enter");
}

async function picture(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true, animations: "disabled" });
}

test("every move is listed with its result and distance", async (t) => {
  const page = await open(t, WON);
  await headline(page, "Red wins in 9 plies");
  assert.deepEqual(await page.locator("#moves .value").allTextContents(), ["Win in 9", ...Array(10).fill("Draw")]);
  assert.equal(await page.locator("#moves .name").first().textContent(), "f7d6");
  await click(page, "f7");
  assert.equal(await page.locator(".target.win").getAttribute("data-square"), "d6");
  await picture(page, "desktop");
  await page.locator("#moves button").nth(1).click();
  await headline(page, "Draw");
});

test("the best line steps forward to its end, and back", async (t) => {
  const page = await open(t, WON);
  await headline(page, "in 9 plies");
  assert.equal(await page.locator("#line button").count(), 9);
  await page.click("#forward");
  await headline(page, "in 8 plies");
  await page.keyboard.press("ArrowRight");
  await headline(page, "in 7 plies");
  await page.click("#last");
  await headline(page, /Red wins by (check|stale)mate/);
  await page.click("#back");
  await headline(page, "in 1 ply");
  await page.click("#first");
  await headline(page, "in 9 plies");
});

test("the table answers a player, who can take a mistake back and win", async (t) => {
  const page = await open(t, WON);
  await headline(page, "in 9 plies");
  await page.click("#modes [value=play]");
  assert.equal(await page.locator("#moves").isVisible(), false);
  assert.equal(await page.locator(".arrow").count(), 0);
  await click(page, "e1", "e0");
  await shows(page, "#notes", "lets the win slip");
  await page.locator("#line button").nth(1).waitFor();
  await picture(page, "play");
  await page.click("#undo");
  for (let plies = 9; plies > 0; plies -= 2) {
    await headline(page, `in ${plies} pl`);
    const fen = encodeURIComponent(await page.inputValue("#fen"));
    const { best } = await (await fetch(`${url}api/probe?fen=${fen}`)).json();
    await page.mouse.move(...(await centre(page, best.slice(0, 2))));
    await page.mouse.down();
    await page.mouse.move(...(await centre(page, best.slice(2))), { steps: 3 });
    await page.mouse.up();
  }
  await headline(page, "Red wins by");
  await shows(page, "#notes", "a best move");
});

test("a position is set up piece by piece, and an illegal one is pointed out", async (t) => {
  const page = await open(t, "3k5/9/9/9/9/5n2R/9/9/9/5K3 b");
  await headline(page, "Red wins in 10 plies");
  await page.click("#modes [value=edit]");
  await page.click("#clear");
  await click(page, "e0", "e1");
  await page.click("#palette [aria-label='Red horse']");
  await click(page, "f7");
  await page.click("#palette [aria-label='Black elephant']");
  await click(page, "c6");
  await shows(page, "#notes", "Black elephant on c6");
  assert.equal(await page.locator(".alarm").getAttribute("data-square"), "c6");
  await picture(page, "edit");
  await click(page, "c6", "c5");
  await page.selectOption("#turn", "w");
  await page.click("#done");
  await headline(page, "Red wins in 9 plies");
  assert.equal(await page.inputValue("#fen"), WON);
});

test("a pasted position is shared by its link", async (t) => {
  const page = await open(t, null, { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] });
  await headline(page, "wins in");
  await paste(page, "https://www.chessdb.cn/query/?3k5/9/5H3/9/2e6/9/9/9/4K4/9_r");
  await headline(page, "in 9 plies");
  await click(page, "f7", "d6");
  await headline(page, "in 8 plies");
  await page.click("#share");
  await shows(page, "#share", "Copied");
  const friend = await page.context().newPage();
  await friend.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await headline(friend, "in 8 plies");
  assert.equal(await friend.inputValue("#fen"), "3k5/9/9/3N5/2b6/9/9/9/4K4/9 b");
  await page.reload();
  await page.click("#back");
  await headline(page, "in 9 plies");
});

test("a missing table is no draw, and a repetition gets its verdict", async (t) => {
  const page = await open(t, "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w moves i8i9 e9e8 i9i8 e8e9");
  await headline(page, "Not in the tables");
  await shows(page, "#notes code", "canju generate K");
  await shows(page, "#notes", "Red loses by perpetual check");
  assert.equal(await page.locator("#moves .value").count(), 0);
  await picture(page, "missing");
  await page.selectOption("#examples", "KNKB");
  await shows(page, "#detail", "KNKB");
  await headline(page, "Red wins in");
});

test("markup in a link or a paste stays text", async (t) => {
  const markup = '<img src=x onerror="window.ran=1"><b>bold</b>';
  const page = await open(t, markup.replace("</b>", ""));
  await shows(page, "#error", "<img src=x");
  for (const text of [markup, `${WON} moves <b>bold`, WON.replace("5N3", "5<b>N3"), `">${markup} ${WON}`]) {
    await Promise.all([page.waitForResponse(/position/), paste(page, text)]);
    assert.equal(await page.locator("main img, main b").count(), 0);
  }
  assert.equal(await page.evaluate(() => window.ran), undefined);
  // Even a slip in the page's own code could not turn a string into elements.
  page.removeAllListeners("console");
  await assert.rejects(
    page.evaluate(() => Object.assign(document.body, { innerHTML: "<b>" })),
    /TrustedHTML/,
  );
});

test("it works by touch on a phone, in Chinese", async (t) => {
  const page = await open(t, WON, { ...PHONE, locale: "zh-CN" });
  await headline(page, "红方 9 步胜");
  assert.equal(await page.locator("#moves .name").first().textContent(), "马四退六");
  await page.touchscreen.tap(...(await centre(page, "f7")));
  await picture(page, "phone");
  await page.touchscreen.tap(...(await centre(page, "d6")));
  await headline(page, "红方 8 步胜");
  for (const language of ["zh", "en"]) {
    for (const mode of ["play", "edit", "analyse"]) {
      await page.tap(`#modes [value=${mode}]`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
      await picture(page, `phone-${language}-${mode}`);
    }
    await page.tap("#language");
  }
  await paste(page, "4k4/9/9/9/9/9/9/9/9/4K4 w");
  await shows(page, "#error", "将帅不能照面");
});

test("both languages have every phrase", async () => {
  const { LANGUAGES } = await import("../../host/src/serve/page/text.js");
  assert.deepEqual(Object.keys(LANGUAGES.zh).sort(), Object.keys(LANGUAGES.en).sort());
  assert.equal(LANGUAGES.zh.material("KRKAABB"), "车对士象全");
});
