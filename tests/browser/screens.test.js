// Every screen in both languages: none is wider than its window. With $SCREENSHOTS set to a folder, it leaves pictures there.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { BROWSER, SCREEN, WON, withBothBackEnds } from "./harness/index.js";

const STUDY = `[Event "马擒单象"]\n[FEN "${WON}"]\n\n1. e1e0 {太慢了} (1. f7d6 {正着} d9d8) 1... c5a7 *\n`;

withBothBackEnds((open, backEnd) => {
  for (const language of ["en", "zh"]) {
    test(`every screen fits, in ${language}`, async (t) => {
      const page = await open(t, WON, `&lang=${language}`);
      async function look(screen, sign) {
        await page.shows(sign);
        const overflow = () =>
          [document.documentElement, document.querySelector("#panel")].map((it) => it.scrollWidth - it.clientWidth);
        assert.deepEqual(await page.run(overflow), [0, 0], screen);
        await page.seesWithBoard("#modes");
        if (!process.env.SCREENSHOTS) return;
        const picture = await (await page.shows("html")).takeScreenshot();
        writeFileSync(
          `${process.env.SCREENSHOTS}/${BROWSER}-${backEnd}-${SCREEN}-${language}-${screen}.png`,
          picture,
          "base64",
        );
      }
      await page.shows("#moves .value");
      await page.tap("f7");
      await look("analyse", ".target");
      await page.mode("edit");
      await look("edit", "#palette button");
      await page.mode("learn");
      await look("learn", "#endings button");
      await page.set("#drill-material", "KNKB");
      await page.click("#practise");
      await look("exercise", "#next");
      await page.drop(["a.pgn", STUDY]);
      await look("file", "#tree .blunder");
      await page.mode("tables");
      await look("tables", "#stored button");
      await page.paste("9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w");
      await look("missing", "#notes button");
      await page.paste("4k4/9/9/9/9/9/9/9/9/4K4 w");
      await look("refused", "#correct");
    });
  }
});
