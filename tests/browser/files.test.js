// Game files on the page, and what it saves.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { canju, ROOK_AND_HORSE, scratch, WON, withBothBackEnds } from "./harness/index.js";

const MARKUP = "<img src=x onerror=window.ran=1><b>粗体</b>";
const STUDY = `[Event "${MARKUP}"]
[FEN "${WON}"]

1. e1e0 {${MARKUP}} (1. f7d6 {the way} d9d8?) 1... c5a7!? $14 *

[Event "second"]
[FEN "${ROOK_AND_HORSE}"]

*
`;
const WECHAT = 'spy.pretend(navigator, "userAgent", "Mozilla/5.0 (Linux; Android 13; wv) MicroMessenger/8.0");';

withBothBackEnds((open) => {
  async function withFile(t, text, prelude = "") {
    const page = await open(t, WON, "", prelude);
    await page.headline("in 9 plies");
    await page.drop(["残局.pgn", text]);
    await page.shows("#tree");
    return page;
  }

  test("a dropped file shows its variations, comments, signs and mistakes, and its markup stays text", async (t) => {
    const page = await withFile(t, STUDY);
    await page.shows("#tree button.blunder", "e1e0??");
    await page.shows("#tree .mark", "Only draws. Better: f7d6");
    await page.shows("#tree .comment", MARKUP);
    assert.deepEqual(await page.texts("#tree .sign"), ["?", "!?", "+="]);
    assert.equal((await page.texts("#games option"))[0], `1. ${MARKUP}`);
    assert.deepEqual(await page.texts("main img, main b"), []);
    await page.click("#tree .variation button");
    await page.headline("in 8 plies");
    await page.seesWithBoard("#tree .variation .comment");
    await page.reload();
    await page.shows("#tree [aria-current]", "f7d6!");
    await page.set("#games", "1");
    await page.headline("Red wins in 10 plies");
    assert.equal(await page.run(() => window.ran ?? null), null);
  });

  test("the board in Files is always the file's game", async (t) => {
    const page = await withFile(t, STUDY);
    await page.click("#tree .variation button");
    await page.headline("in 8 plies");
    await page.tap("c5", "a7");
    await page.shows("#modes [value=analyse][aria-pressed=true]");
    await page.mode("file");
    await page.shows("#tree [aria-current]", "f7d6");
    await page.click("#forward");
    await page.shows("#tree [aria-current]", "d9d8");
    await page.paste(ROOK_AND_HORSE);
    await page.headline("in 10 plies");
    await page.mode("file");
    assert.deepEqual(await page.played(), ["f7d6", "d9d8"]);

    await page.drop(["other.pgn", `[FEN "${ROOK_AND_HORSE}"]\n1... f4d3 *`]);
    await page.shows("#tree", "f4d3");
    await page.run(() => history.back());
    await page.until(() => history.state.game[0]?.iccs === "f4d3");
    await page.hasFen(ROOK_AND_HORSE);
  });

  test("a file in GBK is read, and one that is no game leaves it open", async (t) => {
    const horseBack = Buffer.from("c2edcbc4cdcbc1f9", "hex");
    const page = await withFile(t, Buffer.concat([Buffer.from(`[FEN "${WON}"]\r\n1. `), horseBack, Buffer.from(" *")]));
    for (const other of [
      ["photo.xqf", [0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0xff]],
      ["note.txt", "buy milk\n"],
      ["a.zip", "PK\x03\x04abc"],
    ]) {
      await page.click("#tree button", "f7d6!");
      await page.lacks("#error .note");
      await page.drop(other);
      await page.shows("#error", "That file has no game that can be read");
    }
    await page.reload();
    await page.shows("#tree", "f7d6!");
  });

  test("it is saved as PGN, which the command reads, and the page says what that leaves out", async (t) => {
    const page = await withFile(t, `${STUDY}\n[FEN "9/9 w"]\n*\n\n[FEN "${WON}"]\n1. f7d6 d9a0 *\n`);
    const { name, bytes } = await page.saved("#save-pgn");
    assert.equal(name, "残局-canju.pgn");
    for (const kept of [MARKUP, "the way", "second", "$4", "$14"])
      assert.ok(bytes.includes(kept), `${kept} in ${bytes}`);
    await page.shows("#notes", "It leaves out what could not be read: 1 game, and 1 passage");
    const path = join(scratch(t), name);
    writeFileSync(path, bytes);
    assert.match(canju("annotate", path), /blunder/);
  });

  test("a file of 6 MB outlasts a reload, and of a large tree one line is drawn", async (t) => {
    const variations = "(1. f7d6 d9d8 2. e1e0) ".repeat(1000);
    const page = await withFile(
      t,
      `[FEN "${WON}"]\n1. f7d6 ${variations} *\n\n[FEN "${WON}"]\n{${"long ".repeat(1.2e6)}} *\n`,
    );
    assert.equal((await page.texts("#tree button")).length, 1001);
    await page.eventually("it is kept", () =>
      page.run(async () => (await (await import("./state/kept-file.js")).keptFile())?.name),
    );
    await page.reload();
    await page.shows("#tree [value='1']", "f7d6");
  });

  test("a file that the release kept is still open, and a game outside the tables says so", async (t) => {
    const page = await open(t, WON);
    const kept = {
      name: "old.pgn",
      games: [{ title: "old", pgn: "1. h2e2 h9g7 *", problems: ["line 3: a fault"] }],
      remarks: [],
    };
    await page.run((text) => sessionStorage.setItem("canju.file", text), JSON.stringify(kept));
    await page.goto(null, "&mode=file");
    await page.shows("#tree", "h2e2");
    await page.shows("#file-notes", "line 3: a fault");
    await page.shows("#file-notes", "Nothing has been checked");
  });

  test("a diagram is saved as an image", async (t) => {
    const page = await open(t, WON);
    await page.headline("in 9 plies");
    const first = (await page.saved("#save-image")).bytes;
    assert.equal(first.toString("latin1", 1, 4), "PNG");
    assert.ok(first.readUInt32BE(16) >= 600, "it is wide enough to print");
    await page.click("#forward");
    await page.headline("in 8 plies");
    assert.notDeepEqual((await page.saved("#save-image")).bytes, first);
    await page.click("#show-saved");
    await page.shows("#copy img");
  });

  test("a web view that cannot download gets the text or the picture to copy", async (t) => {
    const page = await withFile(t, STUDY, WECHAT);
    await page.click("#save-pgn");
    await page.shows("#copy textarea", "the way");
    await page.click("#copy button");
    await page.click("#save-image");
    await page.shows("#copy img[src^='data:image/png']");
    assert.equal(await page.run(() => spy.downloads.length), 0);
  });
});
