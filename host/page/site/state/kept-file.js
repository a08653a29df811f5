// Keeping each tab's open file over a reload. The tab's own storage is too small for it, and holds only its key.

import { transact } from "../browser/database.js";
import { recall, remember } from "./settings.js";

/** @import { OpenFile } from "../types.js" */

const DATABASE = "canju.files";
const KEY = "canju.file";
/** No tab says when it has been closed for good, so the files of so many are kept. */
const MOST_FILES = 10;

/** Says whether the browser has kept it. @param {OpenFile} file */
export async function keepFile(file) {
  const [old, key] = [recall("sessionStorage", KEY), Date.now()];
  remember("sessionStorage", KEY, key);
  const putting = transact(DATABASE, "readwrite", (store) => {
    if (typeof old === "number") store.delete(old);
    store.put(file, key);
    const keys = store.getAllKeys();
    keys.onsuccess = () => keys.result.slice(0, -MOST_FILES).map((older) => store.delete(older));
  });
  return putting.then(
    () => true,
    () => false,
  );
}

/** Release 0.1.0 kept the file itself in the tab's storage, with its problems in English. @param {any} old @returns {OpenFile} */
function fromRelease({ name, games, remarks }) {
  const texts = (/** @type {string[]} */ list) => list.map((text) => ({ en: text, zh: text }));
  const game = (/** @type {any} */ { title = null, pgn = null, problems }) => ({
    title,
    pgn,
    problems: texts(problems),
  });
  return { name, games: games.map(game), remarks: texts(remarks) };
}

/** It is `undefined` if the tab had a file that is no longer there. @returns {Promise<OpenFile | null | undefined>} */
export async function keptFile() {
  const key = recall("sessionStorage", KEY);
  if (typeof key !== "number") return key?.games ? fromRelease(key) : null;
  return (await transact(DATABASE, "readonly", (store) => store.get(key)).catch(() => null))?.result;
}
