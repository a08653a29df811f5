// Solves the README's position in Chromium from empty storage, beside the command on one thread.
//
//     CANJU=target/release/canju CANJU_SITE=target/site node benches/page.mjs

import { canju, launch, link, scratch, startFileServer } from "../tests/browser/harness.js";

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

const [site, browser] = await Promise.all([startFileServer(), launch()]);
for (let run = 0; run < RUNS; run++) {
  const folder = scratch();
  const command = await seconds(() => {
    canju("generate", "KRCKR", "--needed-only", "--threads", "1", "--dir", folder);
    canju("probe", "--line", "--dir", folder, POSITION);
  });
  const page = await browser.newPage({ locale: "en-GB" });
  const inBrowser = await seconds(async () => {
    await page.goto(link(site.url, POSITION));
    await page.click("#solve");
    await page.evaluate(watchFrames);
    await page.locator("#headline", { hasText: "Red wins" }).waitFor({ timeout: 0 });
  });
  const gap = await page.evaluate(() => window.longestGap);
  console.log(
    `command ${command.toFixed(2)} s, page ${inBrowser.toFixed(2)} s, ratio ${(inBrowser / command).toFixed(2)},`,
    `longest frame ${gap.toFixed(0)} ms`,
  );
  await page.close();
}
await browser.close();
site.stop();
