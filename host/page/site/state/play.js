// Moving in the game on the board: stepping through it, and playing it against the table.

import { changed, follow } from "./changes.js";
import { opponent, turnOf } from "./fen.js";
import { board, gameFrom, intended, isBusy, show, showUnasked } from "./game.js";

/** @import { Grade, Move, View } from "../messages.js" */
/** @import { Game } from "../types.js" */

const REPLY_DELAY_MS = 350;

/** How the board is being looked at. */
export const look = {
  isFlipped: false,
  /** @type {string | null} */
  selected: null,
  /** The view for which a hint has been asked. @type {View | null} */
  hinted: null,
};

/** @param {Partial<typeof look>} chosen */
export function setLook(chosen) {
  Object.assign(look, chosen);
  changed();
}

/** @param {Grade | null | undefined} grade */
export const isMistake = (grade) => grade?.merit === "loses" || grade?.merit === "losesTheWin";

/** Whether the tables' answers are hidden: in Play, and while an exercise waits behind another panel. */
export function isSecret() {
  const { mode, drill, isRevealed } = board.game;
  return !isRevealed && (mode === "play" || (drill !== null && mode !== "analyse"));
}

/** Whether an exercise stands at a wrong move, which has to be taken back. */
export const isStuck = () => board.game.drill !== null && isMistake(board.view?.grade);

/** The game, and then the best line if the board is at the game's end. @returns {Move[]} */
export function wholeLine() {
  const { game, view } = board;
  const isOpen = game.cursor === game.moves.length && game.mode !== "play" && game.mode !== "file" && !isSecret();
  return [...game.moves, ...((isOpen && view?.answer?.line) || [])];
}

/** Whether there is a best line that has not been fetched. */
export function lacksLine() {
  const { game, view } = board;
  return game.mode === "analyse" && game.cursor === game.moves.length && view?.answer?.line === null;
}

export const fetchLine = () => show({ ...board.game, wantsLine: true }, { how: "replace" });

/** @param {Game} game @param {number} index */
const isHumansTurn = ({ start, human }, index) => (turnOf(start) === human) === (index % 2 === 0);

/**
 * Goes to a place in the line. A best line that is stepped into is kept: one worked out afresh at each step might
 * never leave a trap.
 * @param {(cursor: number, length: number) => number} to
 */
export function jump(to) {
  const game = intended().isText ? board.game : intended();
  if (!board.view || game.mode === "edit") return;
  const line = game === board.game ? wholeLine() : game.moves;
  let cursor = to(game.cursor, line.length);
  if (cursor > line.length && game === board.game && lacksLine()) return void fetchLine();
  // In Play the board stops only where the player can move.
  const skips = game.mode === "play" && board.view.answer && cursor < line.length && !isHumansTurn(game, cursor);
  if (skips) cursor += cursor < game.cursor && cursor > 0 ? -1 : 1;
  if (cursor < 0 || cursor > line.length || cursor === game.cursor) return;
  show({ ...game, cursor, moves: cursor > game.cursor ? line : game.moves });
}

/** The game on the board after a move. @param {Move} move @returns {Game} */
export function gameAfter(move) {
  const { game } = board;
  const follows = game.mode !== "play" && game.moves[game.cursor]?.iccs === move.iccs;
  // A game that is moved in elsewhere is no longer one against the table, unless it is an exercise.
  const human = game.mode === "play" || game.drill ? game.human : null;
  return {
    ...game,
    human,
    moves: follows ? game.moves : [...game.moves.slice(0, game.cursor), move],
    cursor: game.cursor + 1,
  };
}

/** Whether a move may be made on the board now. */
export function mayMove() {
  const { game, view } = board;
  if (!view || game.mode !== "play") return view !== null && !isSecret();
  // Without a table, the player moves for both sides.
  return (turnOf(view.fen) === game.human || !view.answer) && !view.end && !isStuck();
}

/** Takes back the player's last move. */
export function undo() {
  const { game, view } = board;
  const plies = (view?.answer || view?.end) && isHumansTurn(game, game.cursor) ? 2 : 1;
  const cursor = Math.max(0, game.cursor - plies);
  show({ ...game, cursor, moves: game.moves.slice(0, cursor) });
}

export function swapSides() {
  const { game } = board;
  show({ ...game, human: opponent(game.human ?? "red"), moves: game.moves.slice(0, game.cursor) });
}

export const reveal = () => show({ ...board.game, isRevealed: !board.game.isRevealed }, { how: "replace" });

/** The game that Play starts with: the one that it had, or else a new one from the board. @returns {Game} */
export function gameToPlay() {
  const { game, view } = board;
  if (game.human && (game.drill || !view?.end))
    return { ...game, mode: "play", moves: game.moves.slice(0, game.cursor) };
  return gameFrom(view?.end ? game.start : (view?.fen ?? game.start), { mode: "play" });
}

/** @type {Game | null} */
let followedGame = null;
/** The game whose reply has been started. @type {Game | null} */
let answered = null;

follow(() => {
  const { game, view } = board;
  if (game !== followedGame) {
    const isNewSide = game.human && (game.human !== followedGame?.human || game.start !== followedGame.start);
    if (isNewSide) look.isFlipped = game.human === "black";
    if (game.cursor !== followedGame?.cursor || game.start !== followedGame.start) look.selected = null;
    followedGame = game;
  }

  const reply = view?.answer?.moves[0];
  const isDue = game.mode === "play" && !isHumansTurn(game, game.cursor) && game.cursor === game.moves.length;
  if (!reply || !isDue || isStuck() || isBusy() || answered === game) return;
  answered = game;
  // It takes the place of the player's move in the history, so that Back leads to the player's last turn.
  setTimeout(() => {
    if (board.game !== game) return;
    if (isBusy()) answered = null;
    else showUnasked(gameAfter(reply));
  }, REPLY_DELAY_MS);
});
