// Every word of the page, in English. zh.js must have the same.

import { counted, isCrowded, lackingUnder, roughly, sideOf, size } from "./shared.js";

/** @import { End, Fault, Mark, Outcome, Side, Text } from "../messages.js" */
/** @import { Notation, Problem } from "../types.js" */

/** @typedef {{ [Code in Problem["code"]]: (problem: Extract<Problem, { code: Code }>, notation: Notation) => string }} Problems */

const SIDES = { red: "Red", black: "Black" };
/** @type {Record<string, string>} */
const KINDS = { R: "rook", N: "horse", C: "cannon", P: "pawn", A: "advisor", B: "elephant", K: "king" };

/** @param {number} number @param {string} one @param {string} many */
const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
/** @param {number} number */
const plies = (number) => count(number, "ply", "plies");

/** @param {string} letters */
function army(letters) {
  const named = [..."RNCPAB"].flatMap((kind) => {
    const number = letters.split(kind).length - 1;
    return number === 0 ? [] : [number === 1 ? KINDS[kind] : count(number, KINDS[kind])];
  });
  return named.join(", ").replace("2 advisors, 2 elephants", "all defenders") || "bare king";
}

/** @param {{ chased: string | null }} end */
const foul = ({ chased }) => (chased ? `perpetual chase of the ${KINDS[chased.toUpperCase()]}` : "perpetual check");
/** @param {Side} winner */
const loser = (winner) => SIDES[winner === "red" ? "black" : "red"];

/** @param {string} text */
const capital = (text) => text.replace(/^./, (first) => first.toUpperCase());
/** @param {string} name */
const describe = (name) => capital(name.split("K").slice(1).map(army).join(" v. "));
/** @param {string} letter */
const piece = (letter) => `${SIDES[sideOf(letter)]} ${KINDS[letter.toUpperCase()]}`;

/** A square as the board labels it. @param {string} name @param {Notation} notation @param {Side} side Whose numbers its file has. */
function square(name, notation, side) {
  const { file, rank } = counted(name, side);
  const numeral = notation === "chinese" && side === "red" ? " 一二三四五六七八九"[file] : file;
  return notation === "iccs" ? name : `${SIDES[side]}'s file ${numeral}, rank ${rank}`;
}

/** @type {Record<Fault, (piece: string, squares: string[]) => string>} */
const FAULTS = {
  unreachable: (it, [at]) => `The ${it} on ${at} can never get there.`,
  tooMany: (it, [at]) => `The ${it} on ${at} is one too many.`,
  noKing: (it) => `There is no ${it}.`,
  doubled: (it, [one, other]) => `The ${it}s on ${one} and ${other} cannot share a file before the river.`,
  facing: () => "The kings may not face each other.",
  check: (it, [at]) => `The ${it} on ${at} gives check, so the other side must be to move.`,
};

/** @type {Problems} */
const problems = {
  missing(missing) {
    const { material, hasResults } = missing;
    const lacking = lackingUnder(missing);
    if (lacking.length > 0) return `${material} is here, but needs ${lacking.join(", ")}. `;
    return hasResults ? `The distances of ${material} can be added. ` : `${material} has not been solved yet. `;
  },
  noTable: () => "No table can hold this many pieces. Take some off, or pick a classic ending.",
  damaged: ({ file }) =>
    `A table that this needs is damaged${file ? `: ${file}` : ". The server's log says how to mend it"}.`,
  unreadable: ({ file, remedy }) =>
    file && !remedy
      ? `The browser cannot read its copy of ${file} just now. If that lasts, delete it under Tables and get it again.`
      : "The server cannot read a table that this needs. Its log says why.",
  illegal: (it, notation) =>
    FAULTS[it.fault](
      piece(it.piece),
      it.squares.map((name) => square(name, notation, sideOf(it.piece))),
    ),
  badText: ({ reason }) => capital(reason.en),
  noGames: ({ reason }) => `That file has no game that can be read.${reason ? ` ${capital(reason.en)}` : ""}`,
  fileTooLarge: () => "That file is too large for this page. Split it up, or use the command “canju annotate”.",
  allDrawn: () => "Every position of that table is a draw. Choose another.",
  noExercise: () => "That ending has no such exercise. Choose the other task, or another ending.",
  noMoreExercises: () => "You have had every such exercise of that ending. Choose another.",
  tooLarge: () => "The server does not build tables of that size.",
  busy: () => "The server is busy with other work.",
  offline: () => "The server does not answer. Start canju serve again.",
  forbidden: () => "The server does not answer under this name. Start canju serve with --name.",
  crashed: () => "The browser could not finish that.",
  cancelled: () => "Cancelled.",
  buildFailed: () => "The server could not build it. Its log says why.",
  outOfMemory: () => "The browser ran out of memory.",
  tablesOnServer: () =>
    "This page uses the server's tables. Copy the file into its folder, or give a pack to canju serve --dir.",
  libraryOffline: () =>
    "This needs a part of the library that has not been fetched yet, and there is no connection to it.",
  libraryDamaged: () => "A part of the library fails its checksum. Tell whoever published this page.",
  badTable: ({ name }) => `${name} is damaged or cut short, or holds no xiangqi table.`,
  fileUnreadable: ({ name }) => `The browser cannot read ${name}.`,
};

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
  swap: "Swap",
  reveal: "Verdict",
  conceal: "Hide",
  turn: "Side to move",
  redFirst: "Red to move",
  blackFirst: "Black to move",
  clear: "Clear",
  putBack: "Undo",
  clock: "The plies since the last capture",
  clockShort: "Clock",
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
  noAnswer: "No answer",
  yourMove: "Your move",
  tablesMove: "The table's move",
  nobodyAnswers: "There is no table to answer you, so you move both sides.",
  fetchLine: "Fetch the best line",
  working: "Working…",
  skip: "Go to the position's box",
  close: "Close",
  showSaved: "Nothing came? Show it here",
  copyPicture: "Press and hold the picture to save it.",
  copyText: "Copy this text, and save it as a .pgn file.",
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
  trap: "The distance stands still while the defender repeats checks or chases. It may not do so for ever.",
  needsRule: "This win needs the repetition rule: the defender could check or chase for ever, but may not.",
  problems,
  notices: {
    replaced: "A stored table was damaged, and has been removed.",
    notKept:
      "The browser has no room to keep these tables, so they last only until the page is closed. Delete some under Tables.",
    opened: "The tables have been opened.",
    fileNotKept: "The browser could not keep the open file over a reload.",
    mayBeCleared: "This browser may clear the tables when it is short of room, or after a week without a visit.",
    libraryOffline: "The library beside this page cannot be reached, so its tables are not used.",
    copyByHand: "Copy the link from the address bar.",
  },

  grades: {
    only: "That was the only move.",
    best: "That was a best move.",
    keeps: "That keeps the result.",
    slower: "Still winning, but there was a quicker way.",
    shorter: "There was a longer defence.",
    foul: "That repeats a check or a chase. Keep it up, and you lose.",
    losesTheWin: "That move lets the win slip.",
    loses: "That move loses.",
  },
  because: { limit: "The move limit now comes first.", repetition: "The repetition rule decides." },

  exercises: "Exercises",
  endings: "Classic endings",
  ending: "Ending",
  task: "Task",
  tasks: { win: "Win it", draw: "Hold the draw" },
  level: "Difficulty",
  easy: "Easy",
  medium: "Medium",
  hard: "Hard",
  practise: "Start",
  nextExercise: "Next",
  oneMove: "Only one move does it.",
  comesBack: "This one will come back later.",
  solved: "Solved!",
  search: "Search by name or pieces",
  noMatch: "No ending has that name or those pieces.",
  /** @type {Record<string, string>} */
  books: { Tu: "Tu Jingming", Liu: "Liu Dianzhong" },
  bookDiffers: "the book's title says otherwise",

  openFile: "Open a file…",
  openTables: "Open table files or a pack…",
  savePgn: "Save as PGN",
  games: "Game",
  fileHelp:
    "Open or drop XQF, CCBridge, Pengfei, PGN, DhtmlXQ, WXF, text, CSV, JSON or zip files, to see their variations with the mistakes marked.",
  unreadable: "unreadable",
  wrongResult: "The result that the file states is wrong.",
  unchecked: "Nothing has been checked: this game never comes to a position in the tables.",
  authorsSign: "The author's sign",
  remove: "Delete",
  removeAnyway: "Delete anyway",
  deleted: "deleted",
  resultsOnly: "results alone",
  lacksResults: "of no use without its .wdl file",
  waitToDelete: "None can be deleted while a table is being solved.",
  notKept: "not kept",

  size,
  piece,
  square,
  describe,
  material: (/** @type {string} */ name) => (isCrowded(name) ? `${name.length} pieces` : `${describe(name)} (${name})`),
  pick: (/** @type {Text} */ text) => text.en,
  /** The number that stands for a distance on the board. */
  distance: (/** @type {number} */ distance) => distance,
  toMove: (/** @type {Side} */ side, /** @type {boolean} */ inCheck) =>
    `${SIDES[side]} to move${inCheck ? ", in check" : ""}`,
  youPlay: (/** @type {Side} */ side) => `You play ${SIDES[side]}; the table answers.`,
  played: (/** @type {Side} */ side, /** @type {string} */ move) => `${SIDES[side]} played ${move}`,
  wins: (/** @type {Side} */ side, /** @type {number} */ distance) => `${SIDES[side]} wins in ${plies(distance)}`,
  winsBare: (/** @type {Side} */ side) => `${SIDES[side]} wins`,
  unproved: (/** @type {Side} */ side) => `Not proved: the table favours ${SIDES[side]}`,
  resultsAlone: "This table has results alone, with no distances. A move that keeps the win need not bring it nearer.",
  converts: (/** @type {Side} */ side, /** @type {number} */ distance) =>
    `${SIDES[side]} wins: mate or capture in ${plies(distance)}`,
  limit: (/** @type {number} */ limit) => (limit ? `Limit ${limit}` : "No limit"),
  limits: {
    leftOut: (/** @type {number} */ _left) =>
      /** @type {string} */ (
        "This game starts from a win that the move limit would draw. It is taken as a study, with no limit."
      ),
    holds: (/** @type {number} */ left) =>
      `The move limit leaves ${plies(left)} to mate or capture, so not every win is in time.`,
    drawn: (/** @type {number} */ left) =>
      `The table has a win, but it needs more than the ${plies(left)} that the move limit leaves, or than the whole limit later on.`,
    unknown: (/** @type {number} */ left) =>
      `The move limit leaves ${plies(left)} to mate or capture. It is not certain that they are enough.`,
  },
  /** @param {Outcome} result @param {number | null} [distance] */
  value: (result, distance) =>
    ({ win: "Win", draw: "Draw", loss: "Loss" })[result] + (typeof distance === "number" ? ` in ${distance}` : ""),
  /** @param {End} end */
  ended(end) {
    if (end.kind === "limit") return `Drawn: ${plies(end.plies)} without a capture`;
    if (end.kind === "held") return `Drawn: the draw has been held for ${end.plies / 2} moves`;
    if (end.kind === "noAttackers") return "Drawn: neither side can attack";
    if (end.kind !== "repetition") return `${SIDES[end.winner]} wins by ${end.kind}`;
    return end.winner ? `${loser(end.winner)} loses by ${foul(end)}` : "Drawn by repetition";
  },
  /** @param {End} end */
  repetition: (end) =>
    `The position has repeated. If it comes a third time, ${end.kind === "repetition" && end.winner ? `${loser(end.winner)} loses by ${foul(end)}` : "the game is drawn"}.`,
  refutation: (/** @type {string} */ moves) => `The refutation: ${moves}.`,
  better: (/** @type {string} */ move) => `Better was ${move}.`,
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
  score: (/** @type {{ solved: number, tried: number }} */ { solved, tried }) =>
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
  unread: (/** @type {string} */ shown, /** @type {number} */ more) =>
    `Not all could be read:\n${shown}${more > 0 ? `\nand ${more} more` : ""}`,
  storedHelp: (/** @type {number} */ tables, /** @type {number} */ bytes) =>
    tables
      ? `${count(tables, "table")} in this browser, ${size(bytes)} in all.`
      : "No tables yet. Those that you solve are kept here.",
  libraryHelp: (/** @type {number} */ tables) =>
    `The library beside this page has ${count(tables, "table")}, which are fetched bit by bit as they are needed.`,
  lacks: (/** @type {string[]} */ names) => `lacks ${names.join(", ")}`,
  neededBy: (/** @type {string[]} */ names) =>
    `Without this table, some answers of these are lost: ${names.join(", ")}.`,
  saved: (/** @type {string} */ name) => `Saved as ${name}. `,
  /** @param {{ games: number, others: number }} leftOut */
  leftOut: ({ games, others }) =>
    `It leaves out what could not be read: ${[games && count(games, "game"), others && `${count(others, "passage")}, with any moves that follow`].filter(Boolean).join(", and ")}. Keep the original.`,
  servedHelp: (/** @type {number} */ tables) => `${count(tables, "table")} in the server's folder.`,
};
