// Game files on the page, and what it saves.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { canju, hasFen, headline, shows, WON, withBothBackEnds } from "./harness.js";

const MARKUP = "<img src=x onerror=window.ran=1><b>粗体</b>";
const STUDY = `[Event "${MARKUP}"]
[FEN "${WON}"]

1. e1e0 {${MARKUP}} (1. f7d6 {the way} d9d8) 1... c5a7 *

[Event "second"]
[FEN "3k5/9/9/9/9/5n2R/9/9/9/5K3 b"]

*
`;

/** Drops a file on the page. */
async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, numbers]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(numbers)], name));
      return transfer;
    },
    [name, [...Buffer.from(bytes)]],
  );
  await page.dispatchEvent("#board", "drop", { dataTransfer });
}

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return { name: download.suggestedFilename(), path: await download.path() };
}

withBothBackEnds((open) => {
  test("a dropped file shows its variations, comments and mistakes, and its markup stays text", async (t) => {
    const page = await open(t, WON);
    await headline(page, "in 9 plies");
    await drop(page, "残局.pgn", STUDY);
    await shows(page, "#tree button.blunder", "e1e0??");
    await shows(page, "#tree .mark", "Only draws. Better: f7d6");
    await shows(page, "#tree .comment", MARKUP);
    await shows(page, "#tree .variation", "the way");
    assert.equal(await page.locator("#games option").first().textContent(), `1. ${MARKUP}`);
    assert.equal(await page.locator("main img, main b").count(), 0);
    await page.click("#tree .variation button");
    await headline(page, "in 8 plies");
    await page.reload();
    await shows(page, "#tree [aria-current]", "f7d6!");
    await page.selectOption("#games", "1");
    await headline(page, "Red wins in 10 plies");
    assert.equal(await page.evaluate(() => window.ran), undefined);
  });

  test("it is saved as PGN, which the command reads", async (t) => {
    const page = await open(t, WON);
    await headline(page, "in 9 plies");
    await drop(page, "残局.pgn", STUDY);
    await shows(page, "#tree", "e1e0??");
    const { name, path } = await saved(page, "#save-pgn");
    assert.equal(name, "残局-canju.pgn");
    const pgn = readFileSync(path, "utf8");
    for (const kept of [MARKUP, "the way", "second", "$4"]) assert.ok(pgn.includes(kept), `${kept} in ${pgn}`);
    assert.match(canju("annotate", path), /blunder/);
  });

  test("a file in GBK is read, and one that is no game is refused", async (t) => {
    const page = await open(t, "3k5/9/9/9/9/5n2R/9/9/9/5K3 b");
    await headline(page, "in 10 plies");
    const horseBack = Buffer.from("c2edcbc4cdcbc1f9", "hex");
    await drop(page, "old.pgn", Buffer.concat([Buffer.from(`[FEN "${WON}"]\r\n1. `), horseBack, Buffer.from(" *")]));
    await shows(page, "#tree", "f7d6!");
    await hasFen(page, WON);
    await drop(page, "photo.xqf", [0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0xff]);
    await page.locator("#error .note, #file-notes .bad").first().waitFor();
  });

  test("a diagram is saved as an image", async (t) => {
    const page = await open(t, WON);
    await headline(page, "in 9 plies");
    const first = readFileSync((await saved(page, "#save-image")).path);
    assert.equal(first.toString("latin1", 1, 4), "PNG");
    assert.ok(first.readUInt32BE(16) >= 600, "it is wide enough to print");
    await page.click("#forward");
    await headline(page, "in 8 plies");
    assert.notDeepEqual(readFileSync((await saved(page, "#save-image")).path), first);
  });
});
