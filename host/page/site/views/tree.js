// A game's moves with its variations, its comments and its marks.

import { turnOf } from "../state/fen.js";
import { notation, spell, words } from "../state/settings.js";
import { button, html } from "./dom.js";

/** @import { Study } from "../messages.js" */

const MARKS = { blunder: "??", slow: "?!", only: "!", dual: "" };
/** An author's signs, by their numbers in PGN. @type {Record<number, string>} */
const GLYPHS = {
  1: "!",
  2: "?",
  3: "!!",
  4: "??",
  5: "!?",
  6: "?!",
  7: "□",
  10: "=",
  13: "∞",
  14: "+=",
  15: "=+",
  16: "±",
  17: "∓",
  18: "+−",
  19: "−+",
};

/**
 * Draws a whole tree. With a `path`, it draws only that line, and the first move of each variation from it.
 * @param {Study} study @param {number[] | null} path @param {(node: number) => void} go
 */
export function drawTree({ nodes, start }, path, go) {
  const offset = turnOf(start) === "black" ? 1 : 0;
  const comments = (/** @type {number} */ node) =>
    nodes[node].comments.map((text) => html("span", { class: "comment" }, text));

  /** @param {number} node @param {number} ply @param {boolean} isFirst */
  function move(node, ply, isFirst) {
    const { move, mark, glyphs } = nodes[node];
    const isRed = (ply + offset) % 2 === 0;
    const number = isRed || isFirst ? `${((ply + offset) >> 1) + 1}${isRed ? "." : "…"} ` : "";
    const label = number + move?.[notation()] + (mark ? MARKS[mark.kind] : "");
    const own = button({ value: node, class: mark?.kind ?? "", click: () => go(node) }, label);
    const signs = glyphs.map((glyph) =>
      html("span", { class: "sign", title: words().authorsSign }, GLYPHS[glyph] ?? `$${glyph}`),
    );
    if (mark) own.title = words().mark(mark, spell(mark.better));
    const isSpelledOut = mark?.kind === "blunder" || mark?.kind === "slow";
    const reason = isSpelledOut ? [html("span", { class: `mark ${mark.kind}` }, own.title)] : [];
    return html("span", { class: "move" }, own, ...signs, ...reason, ...comments(node));
  }

  /** Adds the moves after a node. @param {HTMLElement} into @param {number} from @param {number} firstPly */
  function line(into, from, firstPly) {
    let isFirst = from === 0;
    for (let at = from, ply = firstPly; nodes[at].children.length > 0; ply++) {
      const own = path?.[ply] ?? nodes[at].children[0];
      const others = nodes[at].children.filter((child) => child !== own);
      into.append(move(own, ply, isFirst));
      for (const other of others) {
        const variation = html("div", { class: "variation" }, move(other, ply, true));
        into.append(path ? variation : line(variation, other, ply + 1));
      }
      [at, isFirst] = [own, others.length > 0];
    }
    return into;
  }

  return line(html("div", {}, ...comments(0)), 0, 0);
}
