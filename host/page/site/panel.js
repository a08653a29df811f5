// Puts a view of a position into words and lists.

import { button, html } from "./dom.js";
import { opponent, turnOf } from "./fen.js";
import { notation, words } from "./state.js";

/** @import { Move, Side, View } from "./types.js" */

/** @param {View} view @returns {{ winner?: Side | null, headline: string, detail: string }} */
export function verdict(view) {
  const text = words();
  const turn = turnOf(view.fen);
  const material = text.material(view.material);
  if (view.end)
    return { winner: view.end.winner, headline: text.ended(view.end), detail: `${text.gameOver} · ${material}` };
  const detail = `${text.toMove(turn, Boolean(view.check))} · ${material}`;
  if (!view.result) return { headline: text.unknown, detail };
  if (view.result === "draw") return { headline: view.cause ? text.drawnBy[view.cause] : text.drawn, detail };
  const winner = view.result === "win" ? turn : opponent(turn);
  if (view.unproved) return { headline: text.unproved(winner), detail };
  if (view.plies === null) return { winner, headline: text.winsBare(winner), detail };
  return { winner, headline: text[view.metric === "dtc" ? "converts" : "wins"](winner, view.plies ?? 0), detail };
}

/** @param {Move} move @param {View} view */
function remark(move, { moves: [best], only }) {
  const text = words();
  if (move.cause) return text.causes[move.cause];
  if (move.repeats) return text.repeats;
  if (only && move === best) return text.only;
  return move.plies && move.result === best.result && move.plies === best.plies ? text.best : "";
}

/** @param {View} view @param {(move: Move) => void} play @param {(move?: string) => void} point */
export function moveList(view, play, point) {
  return view.moves.map((move) => {
    const { iccs, result } = move;
    const value = result ? [html("span", { class: `value ${result}` }, words().value(result, move.plies))] : [];
    const pointing = { mouseenter: () => point(iccs), focus: () => point(iccs), mouseleave: point, blur: point };
    const row = button(
      { value: iccs, click: () => play(move), ...pointing },
      html("span", { class: "name" }, move[notation()]),
      html("span", { class: "remark" }, remark(move, view)),
      ...value,
    );
    return html("li", {}, row);
  });
}

/**
 * Numbered pairs of moves. The board shows the position after the first `cursor`.
 * @param {string} start @param {Move[]} moves @param {number} cursor @param {(index: number) => void} jump
 */
export function record(start, moves, cursor, jump) {
  /** @type {HTMLElement[]} */
  const pairs = [];
  const offset = turnOf(start) === "black" ? 1 : 0;
  for (const [i, move] of moves.entries()) {
    const number = (i + offset) >> 1;
    pairs[number] ??= html("span", {}, `${number + 1}.${i === 0 && offset ? " …" : ""}`);
    const attributes = { class: i < cursor ? "" : "ahead", "aria-current": i + 1 === cursor, click: () => jump(i + 1) };
    pairs[number].append(button(attributes, move[notation()]));
  }
  return pairs;
}
