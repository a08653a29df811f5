// Every screen, at both sizes and in both languages: none is wider than its window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, DESKTOP, mode, PHONE, paste, picture, WON, withBothBackEnds } from "./harness.js";

const STUDY = `[Event "马擒单象"]\n[FEN "${WON}"]\n\n1. e1e0 {太慢了} (1. f7d6 {正着} d9d8) 1... c5a7 *\n`;

withBothBackEnds((open, backEnd) => {
  for (const [size, options] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    for (const locale of ["en-GB", "zh-CN"]) {
      test(`${size}, ${locale}`, async (t) => {
        const page = await open(t, WON, { ...options, locale });
        async function look(screen, sign) {
          await page.locator(sign).first().waitFor();
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), options.viewport.width, screen);
          await picture(page, `${backEnd}-${size}-${locale}-${screen}`);
        }
        await page.locator("#moves .value").first().waitFor();
        await click(page, "f7");
        await look("analyse", ".target");
        await mode(page, "edit");
        await look("edit", "#palette button");
        await mode(page, "learn");
        await look("learn", "#endings button");
        await page.selectOption("#drill-material", "KNKB");
        await page.click("#practise");
        await look("exercise", "#next");
        await page.setInputFiles("#chooser", { name: "a.pgn", mimeType: "text/plain", buffer: Buffer.from(STUDY) });
        await look("file", "#tree .blunder");
        await mode(page, "tables");
        await look("tables", "#stored button");
        await paste(page, "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w");
        await look("missing", "#notes button");
        await paste(page, "4k4/9/9/9/9/9/9/9/9/4K4 w");
        await look("refused", "#correct");
      });
    }
  }
});
