// The panels of Analyse and Play: the ranked moves, the line, and the player's buttons.

import { play } from "../state/actions.js";
import { hasFailed, isSolved } from "../state/exercise.js";
import { turnOf } from "../state/fen.js";
import { board } from "../state/game.js";
import { fetchLine, isSecret, jump, lacksLine, mayMove, wholeLine } from "../state/play.js";
import { notation, words } from "../state/settings.js";
import { button, byId, draw, enable, html, say } from "./dom.js";
import { pointAt } from "./stage.js";

/** @import { Answer, Choice, Move } from "../messages.js" */

/** @param {Choice} move @param {Answer} answer */
function remark(move, { moves: [best], only }) {
  const text = words();
  if (move.cause) return text.causes[move.cause];
  if (move.repeats) return text.repeats;
  if (only && move === best) return text.only;
  return move.plies && move.result === best.result && move.plies === best.plies ? text.best : "";
}

/** @param {Move} move @param {HTMLElement[]} about */
function moveRow(move, ...about) {
  const point = () => pointAt(move.iccs);
  const pointing = { mouseenter: point, focus: point, mouseleave: () => pointAt(), blur: () => pointAt() };
  const name = html("span", { class: "name" }, move[notation()]);
  return html("li", {}, button({ value: move.iccs, click: () => play(move), ...pointing }, name, ...about));
}

function rankedMoves() {
  const { answer, legal } = board.view ?? { answer: null, legal: [] };
  if (!answer) return legal.map((move) => moveRow(move));
  return answer.moves.map((move) => {
    const value = html("span", { class: `value ${move.result}` }, words().value(move.result, move.plies));
    return moveRow(move, html("span", { class: "remark" }, remark(move, answer)), value);
  });
}

/** The line as numbered pairs of moves. */
function pairs() {
  const { start, cursor } = board.game;
  /** @type {HTMLElement[]} */
  const pairs = [];
  const offset = turnOf(start) === "black" ? 1 : 0;
  for (const [i, move] of wholeLine().entries()) {
    const number = (i + offset) >> 1;
    pairs[number] ??= html("span", {}, `${number + 1}.${i === 0 && offset ? " …" : ""}`);
    const attributes = {
      class: i < cursor ? "" : "ahead",
      "aria-current": i + 1 === cursor,
      click: () => jump(() => i + 1),
    };
    pairs[number].append(button(attributes, move[notation()]));
  }
  return lacksLine() ? [...pairs, button({ id: "fetch-line", click: fetchLine }, words().fetchLine)] : pairs;
}

/** The buttons keep their places, so that a second tap never lands on another. */
function drawPlayersButtons() {
  const { game, view } = board;
  const text = words();
  enable("hint", view?.answer && mayMove());
  enable("reveal", view?.answer);
  enable("undo", game.drill ? hasFailed() : game.cursor > 0);
  say("undo", game.drill ? text.retry : text.undo);
  say("reveal", isSecret() ? text.reveal : text.conceal);
  byId("undo").classList.toggle("primary", hasFailed());
  byId("next").classList.toggle("primary", isSolved());
  byId("swap").hidden = game.drill !== null;
  byId("next").hidden = game.drill === null;
}

export function drawMoves() {
  const { game, view } = board;
  const text = words();
  const shown = game.mode === "analyse" ? view : null;
  if (draw("moves", [shown?.fen, shown?.answer], () => (shown ? rankedMoves() : []))) byId("moves").scrollTop = 0;
  say("moves-title", view?.answer ? text.moves : text.legal);
  say("line-title", wholeLine().length > game.moves.length || lacksLine() ? text.line : text.game);
  if (draw("line", [view, game], pairs)) {
    const current = /** @type {HTMLElement | null} */ (byId("line").querySelector("[aria-current=true]"));
    byId("line").scrollTop = (current?.offsetTop ?? 0) - 40;
  }
  drawPlayersButtons();
}
