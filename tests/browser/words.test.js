// The page's files and words, with no browser.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { en } from "../../host/page/site/text/en.js";
import { zh } from "../../host/page/site/text/zh.js";

const source = (name) => readFileSync(new URL(`../../host/page/site/${name}`, import.meta.url), "utf8");
const entries = (words) =>
  Object.entries(words).flatMap(([key, value]) =>
    typeof value === "object" ? entries(value).map(([inner, it]) => [`${key}.${inner}`, it]) : [[key, value]],
  );

test("both languages have every phrase", () => {
  assert.deepEqual(
    entries(zh)
      .map(([key]) => key)
      .sort(),
    entries(en)
      .map(([key]) => key)
      .sort(),
  );
  const untranslated = entries(zh).filter(([, it]) => typeof it === "string" && !/\p{Script=Han}/u.test(it));
  assert.deepEqual(untranslated, [["otherLanguage", "English"]]);
  assert.equal(zh.material("KRKAABB"), "车对士象全");
});

test("every code of a problem has a Chinese sentence, with no English in it", () => {
  const codes = [...(source("messages.d.ts") + source("types.d.ts")).matchAll(/"?code"?: "(\w+)"/g)].map((it) => it[1]);
  const faults = source("messages.d.ts")
    .match(/type Fault = (.*);/)[1]
    .match(/\w+/g);
  assert.ok(codes.length > 20 && faults.length > 5);
  const text = { en: "an english reason", zh: "原因" };
  const parts = {
    material: "KRKN",
    jobs: [],
    file: "KRKN.wdl",
    name: "甲.pak",
    reason: text,
    piece: "A",
    squares: ["e4", "e5"],
  };
  for (const code of codes) {
    for (const fault of faults) {
      const sentence = zh.problems[code]({ code, fault, ...parts }, "chinese");
      assert.match(sentence, /\p{Script=Han}{2}/u, code);
      assert.doesNotMatch(sentence.replace(/canju \w+/g, ""), /[a-z]{2,} [a-z]{2,}|undefined|e4/, code);
    }
  }
});

test("the page's own files are under 1.2 MB in gzip", (t) => {
  const files = readdirSync(process.env.CANJU_SITE, { recursive: true, withFileTypes: true }).filter((it) =>
    it.isFile(),
  );
  const total = files.reduce((sum, file) => sum + gzipSync(readFileSync(join(file.parentPath, file.name))).length, 0);
  t.diagnostic(`${files.length} files, ${total} bytes`);
  assert.ok(files.length > 20 && total < 1.2e6, `${total} bytes`);
});
