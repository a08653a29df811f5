// Puts the server's view of a position into words and lists.

import { button, html } from "./dom.js";
import { opponent, turnOf } from "./fen.js";

const WORTH = { loss: 0, draw: 1, win: 2 };

export const isBest = (move, [best]) =>
  Boolean(move.result) && ["result", "plies", "repeats"].every((field) => move[field] === best[field]);

export const note = (tone, ...content) => html("p", { class: tone }, ...content);

export function verdict(view, words) {
  const turn = turnOf(view.fen);
  const detail = `${words.toMove(turn)} · ${words.material(view.material)}`;
  if (view.moves.length === 0) {
    return { winner: opponent(turn), headline: words.ended(opponent(turn), view.check), detail };
  }
  if (!view.result) return { headline: words.unknown, detail };
  if (view.result === "draw") return { headline: words.drawn, detail };
  const winner = view.result === "win" ? turn : opponent(turn);
  return { winner, headline: words[view.metric === "dtc" ? "converts" : "wins"](winner, view.plies), detail };
}

export function notes(view, words) {
  const command = view.command ? [html("code", {}, view.command)] : [];
  if (view.cost) command.push(` (${view.cost})`);
  return [
    view.trouble && view.moves.length > 0 && note("bad", words[view.trouble], ...command),
    view.repetition && note("", words.repetition(view.repetition)),
    view.moves.some((move) => move.repeats) && note("", words.trap),
  ].filter(Boolean);
}

/** What to tell a player who chose `move` from `moves`: a tone, and a key of the words. */
export function grade(move, moves) {
  if (!move.result) return null;
  if (isBest(move, moves)) return ["good", "wasBest"];
  if (WORTH[move.result] < WORTH[moves[0].result]) return ["bad", move.result === "draw" ? "lostWin" : "lostDraw"];
  return ["", move.result === "win" ? "wasSlower" : "wasShorter"];
}

export function moveList({ moves }, words, notation, { play, point }) {
  return moves.map((move) => {
    const remark = move.repeats ? words.repeats : isBest(move, moves) && move.result !== "draw" ? words.best : "";
    const value = move.result
      ? [html("span", { class: `value ${move.result}` }, words.value(move.result, move.plies))]
      : [];
    const row = button(
      { value: move.iccs, click: () => play(move), mouseenter: () => point(move.iccs), mouseleave: () => point() },
      html("span", { class: "name" }, move[notation]),
      html("span", { class: "remark" }, remark),
      ...value,
    );
    return html("li", {}, row);
  });
}

/** Numbered pairs of moves. The board shows the position after the first `cursor`. */
export function record({ start, moves, cursor }, notation, jump) {
  const pairs = [];
  const offset = turnOf(start) === "black" ? 1 : 0;
  for (const [i, move] of moves.entries()) {
    const number = (i + offset) >> 1;
    pairs[number] ??= html("span", {}, `${number + 1}.${i === 0 && offset ? " …" : ""}`);
    const attributes = { class: i < cursor ? "" : "ahead", "aria-current": i + 1 === cursor, click: () => jump(i + 1) };
    pairs[number].append(button(attributes, move[notation]));
  }
  return pairs;
}
