// Solves the README's position in Chromium from empty storage, beside the command on one thread.
//
//     CANJU=target/release/canju CANJU_SITE=target/site node benches/page.mjs

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch } from "../tests/browser/harness/browsers.js";
import { Front } from "../tests/browser/harness/front.js";
import { Page } from "../tests/browser/harness/page.js";

const canju = (...words) => execFileSync(process.env.CANJU, words, { stdio: "pipe" });

const POSITION = "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w";
const RUNS = 3;

/** @param {() => unknown} work */
async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Keeps the longest time for which the page could not draw. */
function watchFrames() {
  let last = performance.now();
  window.longestGap = 0;
  requestAnimationFrame(function frame(now) {
    window.longestGap = Math.max(window.longestGap, now - last);
    last = now;
    requestAnimationFrame(frame);
  });
}

const { driver, stop } = await launch("chromium");
for (let run = 0; run < RUNS; run++) {
  const folder = mkdtempSync(join(tmpdir(), "canju-"));
  const command = await seconds(() => {
    canju("generate", "KRCKR", "--needed-only", "--threads", "1", "--dir", folder);
    canju("probe", "--line", "--dir", folder, POSITION);
  });
  rmSync(folder, { recursive: true });
  const front = await Front.start(process.env.CANJU_SITE);
  await driver.get(front.origin);
  const page = new Page(driver, front, { width: 1200, height: 760 });
  const inBrowser = await seconds(async () => {
    await page.goto(POSITION);
    await page.click("#solve");
    await page.run(watchFrames);
    await page.headline("Red wins");
  });
  const gap = await page.run(() => window.longestGap);
  console.log(
    `command ${command.toFixed(2)} s, page ${inBrowser.toFixed(2)} s, ratio ${(inBrowser / command).toFixed(2)},`,
    `longest frame ${gap.toFixed(0)} ms`,
  );
  front.stop();
}
await stop();
