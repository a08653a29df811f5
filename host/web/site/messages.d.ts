// What the static page and its workers say to each other.

import type { Files, Parameters, Trouble } from "./types.js";

export interface Job {
  route: string;
  parameters: Parameters;
  file?: Blob;
  /** The tables. They are left out of the message if the worker has them. */
  files?: Files;
}

export interface News {
  /** The share of the work that is done. Such news comes before the answer. */
  done?: number;
  answer?: { error?: string; trouble?: Trouble; files?: { name: string; start: number; end: number }[] };
  made?: Files;
  /** Why there is no answer. */
  failure?: string;
}

declare global {
  interface Window {
    /** TypeScript takes only strings for the addresses of scripts, so that is what this claims to give. */
    trustedTypes?: {
      createPolicy(
        name: string,
        rules: { createScriptURL(text: string): string },
      ): { createScriptURL(text: string): string };
    };
  }
}
