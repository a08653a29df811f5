// The table files in the browser's storage.
//
// A table's files go in by one transaction, so a closed tab leaves both or neither. Nothing that comes
// back is trusted: each page is held to its checksum as it is read.

import { transact } from "./database.js";

/** @import { Files, StoredTable } from "../types.js" */

const DATABASE = "canju";
const PIECE_BYTES = 16 << 20;

/** @param {string} file */
export const tableOf = (file) => file.replace(/\.[^.]*$/, "");

/** A file's own bytes. Some browsers store a file from disk as a mere reference, which breaks when it is moved. @param {Blob} blob */
export async function copyOf(blob) {
  const pieces = [];
  for (let start = 0; start < blob.size; start += PIECE_BYTES) {
    pieces.push(new Blob([await blob.slice(start, start + PIECE_BYTES).arrayBuffer()]));
  }
  return new Blob(pieces);
}

/** @param {[string, Blob | ArrayBuffer][]} files */
const put = (files) => transact(DATABASE, "readwrite", (store) => files.map(([name, bytes]) => store.put(bytes, name)));

export class Shelf {
  /** It is replaced at each change, so that a worker can tell whether it has the latest. @type {Files} */
  files = new Map();
  /** The files that only this page has. @type {Files} */
  #unkept = new Map();
  /** Tells the page's other tabs of a change. @type {BroadcastChannel | undefined} */
  #tabs;

  /** @param {() => void} changed hears of what another tab has done. */
  async start(changed) {
    this.#tabs = new BroadcastChannel(DATABASE);
    this.#tabs.onmessage = () => this.#load().then(changed);
    await this.#load();
  }

  async #load() {
    // Where storage is blocked, there are only the page's own tables.
    const reading = transact(DATABASE, "readonly", (store) => [store.getAllKeys(), store.getAll()]);
    const [names, values] = (await reading.catch(() => null))?.map((request) => request.result) ?? [[], []];
    const blob = (/** @type {Blob | ArrayBuffer} */ value) => (value instanceof Blob ? value : new Blob([value]));
    /** @type {[string, Blob][]} */
    const kept = names.map((name, i) => [String(name), blob(values[i])]);
    this.files = new Map([...kept, ...this.#unkept]);
  }

  async #announce() {
    await this.#load();
    this.#tabs?.postMessage("changed");
  }

  /** Says whether the browser has kept them. If not, they are used all the same. @param {Files} files */
  async add(files) {
    // Safari's private windows store no blobs, but do store their bytes.
    /** @type {(file: [string, Blob]) => Promise<[string, ArrayBuffer]>} */
    const bytesOf = async ([name, blob]) => [name, await blob.arrayBuffer()];
    const putting = put([...files]).catch(async () => put(await Promise.all([...files].map(bytesOf))));
    const isKept = await putting.then(Boolean, () => false);
    for (const [name, blob] of files) {
      if (isKept) this.#unkept.delete(name);
      else this.#unkept.set(name, blob);
    }
    await this.#announce();
    return isKept;
  }

  /** @param {string[]} names */
  async remove(names) {
    for (const name of names) this.#unkept.delete(name);
    await transact(DATABASE, "readwrite", (store) => names.map((name) => store.delete(name))).catch(() => {});
    await this.#announce();
  }

  list() {
    /** @type {Map<string, StoredTable>} */
    const tables = new Map();
    for (const [file, blob] of this.files) {
      const name = tableOf(file);
      const table = tables.get(name) ?? { name, parts: [], bytes: 0, isKept: true };
      table.parts.push(file.slice(name.length + 1));
      table.bytes += blob.size;
      table.isKept &&= !this.#unkept.has(file);
      tables.set(name, table);
    }
    return [...tables.values()];
  }
}
