// A game's moves with its variations, its comments and its marks.

import { button, html } from "./dom.js";
import { turnOf } from "./fen.js";
import { notation, spell, words } from "./state.js";

/** @import { Move, Study } from "./types.js" */

const SIGNS = { blunder: "??", slow: "?!", only: "!", dual: "" };

/** The node that some moves from the start lead to, if the game has them. @param {Study} study @param {Move[]} moves */
export function nodeAfter({ nodes }, moves) {
  /** @type {number | undefined} */
  let node = 0;
  for (const { iccs } of moves) {
    node = nodes[node ?? -1]?.children.find((child) => nodes[child].move.iccs === iccs);
  }
  return node;
}

/** The moves up to a node, and those that its own line goes on with. @param {Study} study @param {number} node */
export function lineThrough({ nodes }, node) {
  const parents = new Map(nodes.flatMap(({ children }, parent) => children.map((child) => [child, parent])));
  const played = [];
  for (let at = node; at > 0; at = parents.get(at) ?? 0) played.push(nodes[at].move);
  const ahead = [];
  for (let at = nodes[node].children[0]; at; at = nodes[at].children[0]) ahead.push(nodes[at].move);
  return { played: played.reverse(), ahead };
}

/** @param {Study} study @param {(node: number) => void} go */
export function drawTree({ nodes, start }, go) {
  const offset = turnOf(start) === "black" ? 1 : 0;
  const comments = (/** @type {number} */ node) =>
    nodes[node].comments.map((text) => html("span", { class: "comment" }, text));

  /** @param {number} node @param {number} ply @param {boolean} isFirst */
  function move(node, ply, isFirst) {
    const { move, mark } = nodes[node];
    const isRed = (ply + offset) % 2 === 0;
    const number = isRed || isFirst ? `${((ply + offset) >> 1) + 1}${isRed ? "." : "…"} ` : "";
    const label = number + move[notation()] + (mark ? SIGNS[mark.kind] : "");
    const own = button({ value: node, class: mark?.kind ?? "", click: () => go(node) }, label);
    if (!mark) return [own, ...comments(node)];
    own.title = words().mark(mark, spell(mark.better.slice(0, 3)));
    const isSpelledOut = mark.kind === "blunder" || mark.kind === "slow";
    return [own, ...(isSpelledOut ? [html("span", { class: `mark ${mark.kind}` }, own.title)] : []), ...comments(node)];
  }

  /** Adds the moves after a node. @param {HTMLElement} into @param {number} from @param {number} firstPly */
  function line(into, from, firstPly) {
    let isFirst = from === 0;
    for (let at = from, ply = firstPly; nodes[at].children.length > 0; at = nodes[at].children[0], ply++) {
      const [own, ...others] = nodes[at].children;
      into.append(...move(own, ply, isFirst));
      for (const other of others)
        into.append(line(html("div", { class: "variation" }, ...move(other, ply, true)), other, ply + 1));
      isFirst = others.length > 0;
    }
    return into;
  }

  return line(html("div", {}, ...comments(0)), 0, 0);
}
