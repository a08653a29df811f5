// A store of the browser's database.

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const outcome = (request) =>
  new Promise((succeed, fail) => {
    request.onsuccess = () => succeed(request.result);
    request.onerror = () => fail(request.error);
  });

/**
 * Runs a transaction to its end, in a database that has one store. If the user clears the storage the
 * connection is lost, so each has its own.
 * @template T
 * @param {string} name @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => T} work
 */
export async function transact(name, mode, work) {
  const request = indexedDB.open(name, 1);
  request.onupgradeneeded = () => request.result.createObjectStore("files");
  const database = await outcome(request);
  try {
    const transaction = database.transaction("files", mode);
    const result = work(transaction.objectStore("files"));
    await new Promise((succeed, fail) =>
      Object.assign(transaction, { oncomplete: succeed, onabort: fail, onerror: fail }),
    );
    return result;
  } finally {
    database.close();
  }
}
