// Every word of the page, in English. text-zh.js must have the same.

import { isRed } from "./fen.js";

/** @import { End, Mark, Refusal, Result, Side } from "./types.js" */

const SIDES = { red: "Red", black: "Black" };
/** @type {Record<string, string>} */
const KINDS = { R: "rook", N: "horse", C: "cannon", P: "pawn", A: "advisor", B: "elephant", K: "king" };

/** @param {number} number @param {string} one @param {string} many */
const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
/** @param {number} number */
const plies = (number) => count(number, "ply", "plies");

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(4, Math.max(1, Math.floor(Math.log10(bytes) / 3)));
  return `${Number((bytes / 1000 ** power).toPrecision(2))} ${" kMGT"[power]}B`;
}

/** A time in its largest unit: its number, and the unit's place from seconds to days. @param {number} seconds */
export function roughly(seconds) {
  const units = [1, 60, 3600, 86400];
  const place = Math.max(
    0,
    units.findLastIndex((unit) => seconds >= 1.5 * unit),
  );
  return [Math.max(1, Math.round(seconds / units[place])), place];
}

/** @param {string} letters */
function army(letters) {
  const named = [..."RNCPAB"].flatMap((kind) => {
    const number = letters.split(kind).length - 1;
    return number === 0 ? [] : [number === 1 ? KINDS[kind] : count(number, KINDS[kind])];
  });
  return named.join(", ").replace("2 advisors, 2 elephants", "all defenders") || "bare king";
}

/** @param {End} end */
const foul = ({ chased }) => (chased ? `perpetual chase of the ${KINDS[chased.toUpperCase()]}` : "perpetual check");
/** @param {Side} winner */
const loser = (winner) => SIDES[winner === "red" ? "black" : "red"];

export const en = {
  tagline: "Exact xiangqi endgames",
  otherLanguage: "中文",
  letters: "Letters",
  glyphs: "Characters",
  first: "Go to the start",
  back: "Step back",
  forward: "Step forward",
  last: "Go to the end of the line",
  flip: "Flip",
  analyse: "Analyse",
  play: "Play",
  edit: "Set up",
  learn: "Learn",
  file: "Files",
  tables: "Tables",
  hint: "Hint",
  undo: "Take back",
  swap: "Change sides",
  turn: "Side to move",
  redFirst: "Red to move",
  blackFirst: "Black to move",
  clear: "Clear",
  done: "Done",
  carry: "Move",
  erase: "Erase",
  moves: "Moves, best first",
  legal: "Legal moves",
  notation: "Notation",
  metric: "What distances count",
  dtm: "to mate",
  dtc: "to capture",
  moveLimit: "The plies without a capture that draw a game",
  line: "Best line",
  game: "Game",
  fen: "Paste a FEN or a link",
  load: "Load",
  examples: "Longest win of a table…",
  share: "Copy link",
  copied: "Copied",
  saveImage: "Save image",
  best: "best",
  only: "only move",
  repeats: "repeats",
  causes: { limit: "by the move limit", repetition: "by repetition" },
  drawn: "Draw",
  drawnBy: { limit: "Draw: the move limit comes first", repetition: "Draw by repetition" },
  gameOver: "Game over",
  unknown: "Not in the tables",
  noPosition: "No position",
  editing: "Set up a position",
  editHelp: "Pick a piece, then where it goes.",
  board: "The board. Arrow keys choose a square, and Enter picks a piece up or puts it down.",
  boardInSetUp: "The board. Type K, A, B, R, N, C or P to place a piece, in capitals for Red. Delete removes it.",
  pickedUp: "picked up",
  target: "can move here",

  retry: "Try again",
  cancel: "Cancel",
  correct: "Correct it in Set up",
  startAfresh: "Start afresh",
  solveHere: "Solve it in this browser",
  solveOnServer: "Have the server build it",
  buildByCommand: "To build it, run:",
  orServeGenerate: "With canju serve --generate, this page can have small tables built.",
  buildAndPack: "That is too much for this browser. Run these on a computer, and then drop the .pak file here:",
  noTable: "No table can hold this many pieces. Take some off, or pick a classic ending.",
  damaged: "A table that this position needs cannot be read. The server's log says how to mend it.",
  trap: "The distance stands still while the defender repeats checks or chases. It may not do so for ever.",
  needsRule: "This win needs the repetition rule: the defender could check or chase for ever, but may not.",
  phrases: {
    offline: "The server does not answer. Start canju serve again.",
    crashed: "The browser could not finish that.",
    allDrawn: "Every position of that table is a draw. Choose another.",
    noExercise: "That ending has no such exercise. Choose the other task, or another ending.",
    noGames: "That file has no games. Choose another.",
    tooLarge: "The server does not build tables of that size.",
    tooLargeToSearch: "That ending is too large to search from here. The command “canju find” can do it.",
    busy: "The server is building another table.",
    buildFailed: "The server could not build it. Its log says why.",
    outOfMemory: "The browser ran out of memory.",
    tablesOnServer:
      "This page uses the server's tables. Copy the file into its folder, or give a pack to canju serve --dir.",
  },
  notices: {
    replaced: "A stored table was damaged, and has been removed.",
    notKept:
      "The browser has no room to keep these tables, so they last only until the page is closed. Delete some under Tables.",
    opened: "The tables have been opened.",
    copyByHand: "Copy the link from the address bar.",
  },

  grades: {
    Only: "That was the only move.",
    Best: "That was a best move.",
    Keeps: "That keeps the result.",
    Slower: "Still winning, but there was a quicker way.",
    Shorter: "There was a longer defence.",
    Foul: "That repeats a check or a chase. Keep it up, and you lose.",
    LosesTheWin: "That move lets the win slip.",
    Loses: "That move loses.",
  },
  because: { limit: "The move limit now comes first.", repetition: "The repetition rule decides." },

  exercises: "Exercises",
  endings: "Classic endings",
  ending: "Ending",
  task: "Task",
  win: "Win it",
  draw: "Hold the draw",
  level: "Difficulty",
  easy: "Easy",
  medium: "Medium",
  hard: "Hard",
  practise: "Start",
  nextExercise: "Next exercise",
  oneMove: "Only one move does it.",
  solved: "Solved!",
  search: "Search by name or pieces",
  noMatch: "No ending has that in its name.",
  books: { Tu: "Tu Jingming", Liu: "Liu Dianzhong" },
  bookDiffers: "the book's title says otherwise",

  openFile: "Open a file…",
  openTables: "Open table files or a pack…",
  savePgn: "Save as PGN",
  games: "Game",
  fileHelp:
    "Open or drop XQF, CCBridge, PGN, DhtmlXQ, WXF, CSV or JSON files, to see their variations with the mistakes marked.",
  unreadable: "unreadable",
  wrongResult: "The result that the file states is wrong.",
  remove: "Delete",
  notKept: "not kept",

  size,
  piece: (/** @type {string} */ letter) => `${isRed(letter) ? "Red" : "Black"} ${KINDS[letter.toUpperCase()]}`,
  material: (/** @type {string} */ name) => name,
  describe: (/** @type {string} */ name) =>
    name
      .split("K")
      .slice(1)
      .map(army)
      .join(" v. ")
      .replace(/^./, (first) => first.toUpperCase()),
  toMove: (/** @type {Side} */ side, /** @type {boolean} */ inCheck) =>
    `${SIDES[side]} to move${inCheck ? ", in check" : ""}`,
  youPlay: (/** @type {Side} */ side) => `You play ${SIDES[side]}; the table answers.`,
  played: (/** @type {Side} */ side, /** @type {string} */ move) => `${SIDES[side]} played ${move}`,
  wins: (/** @type {Side} */ side, /** @type {number} */ distance) => `${SIDES[side]} wins in ${plies(distance)}`,
  winsBare: (/** @type {Side} */ side) => `${SIDES[side]} wins`,
  unproved: (/** @type {Side} */ side) => `Not proved: the table favours ${SIDES[side]}`,
  study: "This game starts from a win that the move limit would draw. It is taken as a study, with no limit.",
  resultsAlone: "This table has results alone, with no distances. A move that keeps the win need not bring it nearer.",
  converts: (/** @type {Side} */ side, /** @type {number} */ distance) =>
    `${SIDES[side]} wins: mate or capture in ${plies(distance)}`,
  limit: (/** @type {number} */ limit) => (limit ? `Limit ${limit}` : "No limit"),
  limits: {
    holds: (/** @type {number} */ left) =>
      `The move limit leaves ${plies(left)} to mate or capture, so not every win is in time.`,
    drawn: (/** @type {number} */ left) =>
      `The table has a win, but it needs more than the ${plies(left)} that the move limit leaves, or than the whole limit later on.`,
    unknown: (/** @type {number} */ left) =>
      `The move limit leaves ${plies(left)} to mate or capture. It is not certain that they are enough.`,
  },
  /** @param {Result} result @param {number | null} [distance] */
  value: (result, distance) =>
    ({ win: "Win", draw: "Draw", loss: "Loss" })[result] + (typeof distance === "number" ? ` in ${distance}` : ""),
  /** @param {End} end */
  ended(end) {
    const { kind, winner, plies: length = 0 } = end;
    if (winner)
      return kind === "repetition" ? `${loser(winner)} loses by ${foul(end)}` : `${SIDES[winner]} wins by ${kind}`;
    if (kind === "limit") return `Drawn: ${plies(length)} without a capture`;
    if (kind === "held") return `Drawn: the draw has been held for ${length / 2} moves`;
    return kind === "repetition" ? "Drawn by repetition" : "Drawn: neither side can attack";
  },
  /** @param {End} end */
  repetition: (end) =>
    `The position has repeated. If it comes a third time, ${end.winner ? `${loser(end.winner)} loses by ${foul(end)}` : "the game is drawn"}.`,
  refusal: (/** @type {Refusal} */ { error }) => error.replace(/^./, (first) => first.toUpperCase()),
  refutation: (/** @type {string} */ moves) => `The refutation: ${moves}.`,
  better: (/** @type {string} */ move) => `Better was ${move}.`,
  noResults: (/** @type {string} */ material) => `${material} has not been solved yet. `,
  noDistances: (/** @type {string} */ material) => `The distances of ${material} can be added. `,
  /** @param {number} tables @param {number} bytes @param {number} seconds */
  cost(tables, bytes, seconds) {
    const [number, unit] = roughly(seconds);
    const time = count(number, ["second", "minute", "hour", "day"][unit]);
    return `It takes ${count(tables, "table")}, about ${size(bytes)} and about ${time}.`;
  },
  solving: (/** @type {string} */ material) => `Solving ${material}…`,
  winIt: (/** @type {Side} */ side) => `${SIDES[side]} to play and win.`,
  holdIt: (/** @type {Side} */ side, /** @type {number} */ moves) =>
    `${SIDES[side]} to hold the draw for ${moves} moves.`,
  score: (/** @type {number} */ solved, /** @type {number} */ tried) =>
    tried ? `${solved} of ${tried} right at the first try.` : "",
  /** @param {number | null} positions @returns {string} */
  unsolved: (positions) => (positions ? "Large table" : "Too large"),
  /** @param {Mark} mark @param {string} better */
  mark: ({ kind, after }, better) =>
    ({
      blunder: `${after === "draw" ? "Only draws" : "Loses"}. Better: ${better}`,
      slow: `Slow. Quicker: ${better}`,
      only: "The only move",
      dual: `As quick: ${better}`,
    })[kind],
  problems: (/** @type {string} */ shown, /** @type {number} */ more) =>
    `Not all could be read:\n${shown}${more > 0 ? `\nand ${more} more` : ""}`,
  storedHelp: (/** @type {number} */ tables, /** @type {number} */ bytes) =>
    tables
      ? `${count(tables, "table")} in this browser, ${size(bytes)} in all.`
      : "No tables yet. Those that you solve are kept here.",
  servedHelp: (/** @type {number} */ tables) => `${count(tables, "table")} in the server's folder.`,
};
