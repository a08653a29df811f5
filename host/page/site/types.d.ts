// What the page and its two back ends say to each other. host/src/page makes the answers.

export type Side = "red" | "black";
export type Result = "win" | "draw" | "loss";
export type Notation = "iccs" | "wxf" | "chinese";
export type Metric = "dtm" | "dtc";
export type Mode = "analyse" | "play" | "edit" | "learn" | "file" | "tables";
/** The rule that overrides a table's result. */
export type Cause = "repetition" | "limit";
export type Parameters = Record<string, string>;
/** The pieces' FEN letters, by their squares. */
export type Pieces = Map<string, string>;
/** Table files by name. */
export type Files = Map<string, Blob>;

export interface Move extends Record<Notation, string> {
  result?: Result;
  plies?: number | null;
  repeats?: boolean;
  cause?: Cause | null;
  /** Whether it is from the table's line, and not the game's. */
  best?: boolean;
}

export interface Missing {
  kind: "missing";
  material: string;
  metric: Metric;
  command: string;
  /** Whether only its distances are missing. */
  hasResults?: boolean;
  jobs: { material: string; positions: number; bytes: number }[];
}

export type Trouble = Missing | { kind: "noTable" } | { kind: "damaged"; file?: string; remedy?: string };

export interface Illegal {
  kind: "unreachable" | "tooMany" | "noKing" | "doubled" | "facing" | "check";
  piece: string;
  squares: string[];
}

export type Phrase =
  | "offline"
  | "crashed"
  | "allDrawn"
  | "noExercise"
  | "noGames"
  | "tooLarge"
  | "tooLargeToSearch"
  | "busy"
  | "buildFailed"
  | "outOfMemory"
  | "tablesOnServer";

export interface Refusal {
  error: string;
  phrase?: Phrase;
  illegal?: Illegal | null;
  trouble?: Trouble;
}

export interface End {
  kind: "checkmate" | "stalemate" | "repetition" | "limit" | "noAttackers" | "held";
  winner?: Side | null;
  chased?: string | null;
  plies?: number;
}

export interface Grade {
  kind: "Only" | "Best" | "Keeps" | "Slower" | "Shorter" | "Foul" | "LosesTheWin" | "Loses";
  cause: Cause | null;
  better: Move;
  refutation: Move[];
}

/** A game's last position. Without its table it has only a `trouble` of the optional fields. */
export interface View {
  start: string;
  played: Move[];
  fen: string;
  material: string;
  /** It is "wdl" if the answer is from results alone. */
  metric: Metric | "wdl";
  check: string | null;
  repetition: End | null;
  end: End | null;
  moves: Move[];
  line: Move[];
  result?: Result;
  plies?: number | null;
  cause?: Cause;
  reply?: string;
  only?: boolean;
  /** Whether the limit or a repetition may yet draw the table's win. */
  unproved?: boolean;
  trap?: boolean;
  needsRule?: boolean | null;
  limit?: { verdict: "holds" | "drawn" | "unknown"; left: number; matters: boolean; leftOut: boolean };
  grade?: Grade | null;
  /** For a win or a loss from results alone: what its distances would take. */
  distances?: Trouble;
  trouble?: Trouble;
}

export interface Ending {
  name: string;
  book: "Tu" | "Liu";
  claim: "win" | "draw" | "win*" | "draw*";
  fen: string;
  material: string;
  positions: number | null;
  result: Result | null;
  plies: number | null;
}

export interface Drill {
  material: string;
  task: "win" | "draw";
  level: number;
  seed: number;
}

export interface Game {
  title?: string | null;
  pgn?: string;
  problems: string[];
}

export interface Mark {
  kind: "blunder" | "slow" | "only" | "dual";
  after: Result;
  better: Move[];
}

export interface Study {
  start: string;
  nodes: { move: Move; children: number[]; comments: string[]; mark?: Mark }[];
  hasWrongResult: boolean;
  trouble: Trouble | null;
}

export interface OpenFile {
  name: string;
  games: Game[];
  remarks: string[];
}

export interface Answers {
  position: View;
  diagram: { svg: string };
  tables: { tables: string[] };
  longest: { fen: string };
  endings: { endings: Ending[] };
  exercise: { fen: string };
  games: Omit<OpenFile, "name">;
  study: Study;
  pgn: { pgn: string };
}

export interface StoredTable {
  /** Its files' name without the extension. */
  name: string;
  bytes: number;
  /** False if the browser had no room, so that it lasts only as long as the page. */
  isKept: boolean;
}

export interface Storage {
  list(): StoredTable[];
  remove(name: string): Promise<void>;
  /** Takes in a table's file or a pack. */
  open(file: File): Promise<Refusal | null>;
}

export type Notice = "replaced" | "notKept" | "opened" | "copyByHand";

/** Where the answers come from: `canju serve`, or the browser itself. */
export interface Backend {
  /** Gives the most positions of a table that it builds, or 0. `tell` hears of what it does unasked. */
  start(tell: (notice: Notice) => void): Promise<number>;
  ask<Route extends keyof Answers>(
    route: Route,
    parameters: Parameters,
    file?: Blob,
  ): Promise<Answers[Route] | Refusal>;
  /** Ends without a refusal when the tables are built, or the signal has stopped it. */
  build(missing: Missing, advance: (done: number) => void, signal: AbortSignal): Promise<Refusal | null>;
  /** A middling figure for building. */
  secondsPerPosition: number;
  /** The tables that the user looks after through the page. The server's are not. */
  storage: Storage | null;
}
