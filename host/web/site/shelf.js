// The table files in the browser's storage.
//
// A table's files go in by one transaction, so a closed tab leaves both or neither. Nothing that comes
// back is trusted: each page is held to its checksum as it is read.

/** @import { Files, StoredTable } from "./types.js" */

const STORE = "files";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const outcome = (request) =>
  new Promise((succeed, fail) => {
    request.onsuccess = () => succeed(request.result);
    request.onerror = () => fail(request.error);
  });

/** @param {string} file */
const tableOf = (file) => file.replace(/\.[^.]*$/, "");

export class Shelf {
  /** It is replaced at each change, so that a worker can tell whether it has the latest. @type {Files} */
  files = new Map();
  /** The files that only this page has. @type {Set<string>} */
  #unkept = new Set();

  /**
   * Runs a transaction to its end. If the user clears the storage the connection is lost, so each has its own.
   * @template T @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => T} work
   */
  async #transact(mode, work) {
    const request = indexedDB.open("canju", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    const database = await outcome(request);
    try {
      const transaction = database.transaction(STORE, mode);
      const result = work(transaction.objectStore(STORE));
      await new Promise((succeed, fail) => Object.assign(transaction, { oncomplete: succeed, onabort: fail }));
      return result;
    } finally {
      database.close();
    }
  }

  async load() {
    try {
      const [names, blobs] = await this.#transact("readonly", (store) => [store.getAllKeys(), store.getAll()]);
      const blob = (/** @type {unknown} */ value) => (value instanceof Blob ? value : new Blob());
      this.files = new Map(names.result.map((name, i) => [String(name), blob(blobs.result[i])]));
    } catch {
      // Where storage is blocked, the page starts with no tables.
    }
  }

  /** Says whether the browser has kept them. If not, they are used all the same. @param {Files} files */
  async add(files) {
    this.files = new Map([...this.files, ...files]);
    try {
      await this.#transact("readwrite", (store) => [...files].map(([name, blob]) => store.put(blob, name)));
      for (const name of files.keys()) this.#unkept.delete(name);
      return true;
    } catch {
      for (const name of files.keys()) this.#unkept.add(name);
      return false;
    }
  }

  /** @param {string[]} names */
  async remove(names) {
    this.files = new Map([...this.files].filter(([name]) => !names.includes(name)));
    await this.#transact("readwrite", (store) => names.map((name) => store.delete(name))).catch(() => {});
  }

  /** @param {string} table */
  filesOf(table) {
    return [...this.files.keys()].filter((file) => tableOf(file) === table);
  }

  /** The smallest materials first. */
  list() {
    /** @type {Map<string, StoredTable>} */
    const tables = new Map();
    for (const [file, blob] of this.files) {
      const name = tableOf(file);
      const { bytes, isKept } = tables.get(name) ?? { bytes: 0, isKept: true };
      tables.set(name, { name, bytes: bytes + blob.size, isKept: isKept && !this.#unkept.has(file) });
    }
    return [...tables.values()].sort((a, b) => a.name.length - b.name.length || a.name.localeCompare(b.name));
  }
}
