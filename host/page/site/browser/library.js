// The packs beside the page, of which it fetches and keeps only the blocks that it needs.
//
// The module cannot wait for the network. So a read of a block that is not here fails and is noted, and
// the worker has all such blocks brought together before it asks again.

import { transact } from "./database.js";

/** @import { LibraryPack } from "../types.js" */

/** @typedef {{ pack: LibraryPack, start: number, end: number }} Place Where a file lies. */
/** @typedef {{ name: string, first: number, last: number }} Run Blocks of a file in a row. */

/** What the module reads at once. */
const BLOCK_BYTES = 4096;
/** A file of up to so many blocks is fetched whole. */
const SMALL_BLOCKS = 4;
/** What a browser sends to one server at a time over HTTP/1.1. More requests than this cost another wait. */
const REQUESTS_AT_ONCE = 6;
/** The most blocks between two runs that are fetched to save a request. */
const MOST_GAP = 6;
/** The blocks that stay in memory from one question to the next. */
const MOST_BLOCKS = 8192;

const FOLDER = new URL("../library/", self.location.href);
// One site can have copies of the page under several paths.
const DATABASE = `canju ${FOLDER.pathname}`;

/** Joins the runs that lie closest, while there are more than can be asked for at once. @param {Run[]} runs In order. */
function joined(runs) {
  const gap = (/** @type {Run} */ run, /** @type {number} */ i) =>
    runs[i + 1]?.name === run.name ? runs[i + 1].first - run.last - 1 : Number.POSITIVE_INFINITY;
  const gaps = runs.map(gap).sort((a, b) => a - b);
  const widest = Math.min(MOST_GAP, gaps[runs.length - REQUESTS_AT_ONCE - 1] ?? 0);
  /** @type {Run[]} */
  const result = [];
  for (const [i, run] of runs.entries()) {
    if (i > 0 && gap(runs[i - 1], i - 1) <= widest) result[result.length - 1].last = run.last;
    else result.push({ ...run });
  }
  return result;
}

export class Library {
  /** The files by name. @type {Map<string, Place>} */
  files = new Map();
  /** By the keys that they have in the database. @type {Map<string, Uint8Array>} */
  #blocks = new Map();
  /** For each file, the blocks that were read in vain. @type {Map<string, Set<number>>} */
  #wanted = new Map();
  /** Whole parts, from a server that knows no ranges. @type {Map<string, Blob>} */
  #parts = new Map();

  /** Starts on some packs, each a file by its id, and drops the kept blocks of any others. @param {LibraryPack[]} packs */
  async start(packs) {
    for (const pack of packs) this.files.set(pack.id, { pack, start: 0, end: pack.bytes });
    const ids = packs.map((pack) => pack.id).join();
    await transact(DATABASE, "readwrite", (store) => {
      const known = store.get("packs");
      known.onsuccess = () => known.result === ids || [store.clear(), store.put(ids, "packs")];
    }).catch(() => {});
  }

  /** @param {string} name */
  #place(name) {
    return /** @type {Place} */ (this.files.get(name));
  }

  /** @param {string} name @param {number} block */
  #key(name, block) {
    return `${this.#place(name).pack.id} ${name} ${block}`;
  }

  /** @param {string} name */
  length(name) {
    const place = this.files.get(name);
    return place && place.end - place.start;
  }

  /** Gives the bytes read, or -1 if some have yet to be brought. @param {string} name @param {number} offset @param {Uint8Array} into */
  read(name, offset, into) {
    const end = Math.min(offset + into.length, this.length(name) ?? 0);
    let isWhole = true;
    for (let at = offset; at < end; at += BLOCK_BYTES - (at % BLOCK_BYTES)) {
      const number = Math.floor(at / BLOCK_BYTES);
      const block = this.#blocks.get(this.#key(name, number));
      if (block) into.set(block.subarray(at % BLOCK_BYTES, end - number * BLOCK_BYTES), at - offset);
      else this.#wanted.set(name, (this.#wanted.get(name) ?? new Set()).add(number));
      isWhole &&= Boolean(block);
    }
    return isWhole ? Math.max(0, end - offset) : -1;
  }

  /** Takes the blocks that are wanted, in order, with the others of their grain. @param {number} grainBytes @returns {Run[]} */
  #takeWanted(grainBytes) {
    const wanted = [...this.#wanted];
    this.#wanted.clear();
    return wanted.flatMap(([name, numbers]) => {
      const count = Math.ceil((this.length(name) ?? 0) / BLOCK_BYTES);
      const grain = count <= SMALL_BLOCKS ? count : Math.ceil(grainBytes / BLOCK_BYTES);
      const firsts = [...new Set([...numbers].map((number) => number - (number % grain)))].sort((a, b) => a - b);
      const blocks = firsts.flatMap((first) =>
        Array.from({ length: Math.min(grain, count - first) }, (_, i) => first + i),
      );
      const absent = blocks.filter((block) => !this.#blocks.has(this.#key(name, block)));
      return absent.map((block) => ({ name, first: block, last: block }));
    });
  }

  /** Some bytes of one part of a pack. @param {string} url @param {number} start @param {number} end @param {AbortSignal} signal */
  async #fetchRange(url, start, end, signal) {
    if (!this.#parts.has(url)) {
      // A browser's cache would hold each request for a file back until the last had been answered.
      const response = await fetch(url, { headers: { Range: `bytes=${start}-${end - 1}` }, cache: "no-store", signal });
      if (response.status === 206) return response.blob();
      if (!response.ok) throw new Error(response.statusText);
      this.#parts.set(url, await response.blob());
    }
    return /** @type {Blob} */ (this.#parts.get(url)).slice(start, end);
  }

  /** @param {Run} run @param {AbortSignal} signal @returns {Promise<[string, Uint8Array][]>} Its blocks by their keys. */
  async #fetchRun({ name, first, last }, signal) {
    const { pack, start, end } = this.#place(name);
    const [from, to] = [start + first * BLOCK_BYTES, Math.min(end, start + (last + 1) * BLOCK_BYTES)];
    const pieces = [];
    for (let part = Math.floor(from / pack.partBytes); part * pack.partBytes < to; part++) {
      const within = (/** @type {number} */ at) => Math.min(Math.max(at - part * pack.partBytes, 0), pack.partBytes);
      pieces.push(this.#fetchRange(`${FOLDER}${pack.id}-${part}.bin`, within(from), within(to), signal));
    }
    const bytes = new Uint8Array(await new Blob(await Promise.all(pieces)).arrayBuffer());
    if (bytes.length !== to - from) throw new Error("the reply is cut short");
    const block = (/** @type {number} */ i) => bytes.slice(i * BLOCK_BYTES, (i + 1) * BLOCK_BYTES);
    return Array.from({ length: last - first + 1 }, (_, i) => [this.#key(name, first + i), block(i)]);
  }

  /**
   * Brings the blocks that were read in vain, from the browser's storage or else from the server. Says whether any
   * have come. `grainBytes` is how much to bring around each.
   * @param {number} grainBytes @param {AbortSignal} signal
   */
  async bring(grainBytes, signal) {
    const wanted = this.#takeWanted(grainBytes);
    if (wanted.length === 0) return false;
    const before = this.#blocks.size;
    const keys = wanted.map(({ name, first }) => this.#key(name, first));
    const kept = await transact(DATABASE, "readonly", (store) => keys.map((key) => store.get(key))).catch(() => []);
    for (const [i, { result }] of kept.entries()) if (result) this.#blocks.set(keys[i], result);

    const runs = joined(wanted.filter((_, i) => !this.#blocks.has(keys[i])));
    const fetched = (await Promise.all(runs.map((run) => this.#fetchRun(run, signal).catch(() => [])))).flat();
    for (const [key, block] of fetched) this.#blocks.set(key, block);
    this.#keep(fetched);
    return this.#blocks.size > before;
  }

  /** It ends when all that has been fetched is stored. @type {Promise<unknown>} */
  keeping = Promise.resolve();

  /** With no room, the blocks are only fetched again. @param {[string, Uint8Array][]} blocks */
  #keep(blocks) {
    if (blocks.length === 0) return;
    const putting = transact(DATABASE, "readwrite", (store) => blocks.map(([key, block]) => store.put(block, key)));
    this.keeping = Promise.allSettled([this.keeping, putting]);
  }

  /** Forgets all that it has of a file, since some of that has failed its checksum. @param {string} name */
  async drop(name) {
    const prefix = this.#key(name, 0).slice(0, -1);
    for (const key of this.#blocks.keys()) if (key.startsWith(prefix)) this.#blocks.delete(key);
    this.#parts.clear();
    await this.keeping;
    const all = IDBKeyRange.bound(prefix, `${prefix}~`);
    await transact(DATABASE, "readwrite", (store) => store.delete(all)).catch(() => {});
  }

  /** Keeps its memory within bounds. It is for between questions. */
  tidy() {
    this.#wanted.clear();
    if (this.#blocks.size > MOST_BLOCKS) this.#blocks.clear();
    if (this.#parts.size > 2) this.#parts.clear();
  }
}
