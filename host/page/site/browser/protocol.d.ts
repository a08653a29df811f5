// What the static page and its workers say to each other.

import type { Files, LibraryPack, Parameters } from "../types.js";

export interface Job {
  route: string;
  parameters: Parameters;
  file?: Blob;
  /** The stored tables. They are left out of the message if the worker has them. */
  files?: Files;
  packs: LibraryPack[];
}

/** A job, or with "abort" the news that nobody waits for the present one any more. */
export type Order = (Job & { module: WebAssembly.Module }) | "abort";

export interface News {
  /** The share of the work that is done. Such news comes before the answer. */
  done?: number;
  /** There is none if the worker has failed or was stopped. */
  answer?: object;
  made?: Files;
  /** The files of the library, once its catalogues have been read; `null` if they cannot be. */
  library?: string[] | null;
}
