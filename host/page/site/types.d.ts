// The page's own types. Those of the answers that it gets are generated, in messages.d.ts.

import type * as Messages from "./messages.js";

export type Notation = keyof Messages.Move;
export type Mode = "analyse" | "play" | "edit" | "learn" | "file" | "tables";
export type Parameters = Record<string, string>;
/** The pieces' FEN letters, by their squares. */
export type Pieces = Map<string, string>;
/** Table files by name. */
export type Files = Map<string, Blob>;

/** Why something could not be done: by the answer, or by what happened on the way to it. */
export type Problem =
  | Messages.Problem
  | { code: "offline" }
  | { code: "forbidden" }
  | { code: "crashed" }
  | { code: "cancelled" }
  | { code: "buildFailed" }
  | { code: "outOfMemory" }
  | { code: "tablesOnServer" }
  | { code: "libraryOffline" }
  | { code: "libraryDamaged" }
  | { code: "badTable"; name: string }
  | { code: "fileUnreadable"; name: string };

/** Something that the user should know, and need not act on. */
export type Notice =
  "replaced" | "notKept" | "opened" | "copyByHand" | "fileNotKept" | "mayBeCleared" | "libraryOffline";

export interface Answers {
  position: Messages.View;
  diagram: Messages.Diagram;
  tables: Messages.Tables;
  longest: Messages.Longest;
  endings: Messages.Syllabus;
  search: Messages.Found;
  exercise: Messages.Exercise;
  games: Messages.Games;
  study: Messages.Study;
  pgn: Messages.Pgn;
}

export interface DrillKind {
  material: string;
  task: Messages.Task;
  level: number;
}

export interface Drill extends DrillKind {
  seed: number;
}

/** All that says what is on the board. It is never changed, only replaced. */
export interface Game {
  mode: Mode;
  /** A FEN with its clock. While `isText`, it is whatever the user gave. */
  start: string;
  isText: boolean;
  /** With those that have been stepped back over. */
  moves: Messages.Move[];
  /** How many of them the board shows. */
  cursor: number;
  metric: Messages.Metric;
  /** The move limit, or 0. */
  limit: number;
  /** The player's side, if it is a game against the table. */
  human: Messages.Side | null;
  drill: Drill | null;
  /** Whether the player has asked for the verdict. */
  isRevealed: boolean;
  /** Whether the best line is wanted even if it has to be fetched. */
  wantsLine: boolean;
  /** The FEN that is being set up, which may be illegal. */
  sketch: string;
  /** Which of the open file's games Files shows, from 0. */
  number: number;
  /** The material whose longest win it is. */
  example: string;
}

export interface OpenFile extends Messages.Games {
  name: string;
}

export interface StoredTable {
  /** Its files' name without the extension. */
  name: string;
  /** Their extensions. */
  parts: string[];
  bytes: number;
  /** False if the browser had no room, so that it lasts only as long as the page. */
  isKept: boolean;
}

/** The tables that the user looks after through the page. */
export interface TableStorage {
  list(): StoredTable[];
  /** Gives the function that puts the table back, unless it could not be read. */
  remove(name: string): Promise<(() => Promise<void>) | null>;
  /** Takes in a table's file or a pack. */
  open(file: File, signal: AbortSignal): Promise<Problem | null>;
  /** Whether the browser has promised not to clear them. */
  isPersistent(): boolean;
  /** The materials that the library beside the page has. */
  library(): Set<string>;
}

/** Hears what a back end does unasked. */
export interface Listener {
  notice(notice: Notice): void;
  tablesChanged(): void;
}

export interface Asking {
  file?: Blob;
  signal?: AbortSignal;
}

/** Where the answers come from: `canju serve`, or the browser itself. */
export interface Backend {
  start(listener: Listener): Promise<Messages.Builder>;
  ask<Route extends keyof Answers>(
    route: Route,
    parameters: Parameters,
    asking: Asking,
  ): Promise<Answers[Route] | Problem>;
  /** Builds what is missing, or with `null` follows the job that is under way. It ends when the signal stops it. */
  build(
    missing: Messages.Missing | null,
    advance: (done: number) => void,
    signal: AbortSignal,
  ): Promise<Problem | null>;
  /** A middling figure for building. */
  secondsPerPosition: number;
  /** A server's tables are not the page's to look after. */
  storage: TableStorage | null;
}

/** A pack beside the page, in parts of one size. */
export interface LibraryPack {
  /** Part `n` is at `library/ID-n.bin`. Another pack has another. */
  id: string;
  bytes: number;
  partBytes: number;
}

declare global {
  /** What contents.js says of a folder of static files. It is `null` on a server. */
  var SITE: { version: string; files: string[]; library: LibraryPack[] } | null;

  interface Window {
    /** TypeScript takes only strings for the addresses of scripts, so that is what this claims to give. */
    trustedTypes?: {
      createPolicy(
        name: string,
        rules: { createScriptURL(text: string): string },
      ): { createScriptURL(text: string): string };
    };
  }

  interface Navigator {
    /** In GiB, where the browser tells. */
    deviceMemory?: number;
  }
}
