// Finding the way in a game's tree of moves.

/** @import { Move, Study } from "../messages.js" */

/** The node before each node. @type {WeakMap<Study, number[]>} */
const parents = new WeakMap();

/** The node that some moves from the start lead to, if the game has them. @param {Study} study @param {Move[]} moves */
export function nodeAfter({ nodes }, moves) {
  /** @type {number | undefined} */
  let node = 0;
  for (const { iccs } of moves) node = nodes[node ?? -1]?.children.find((child) => nodes[child].move?.iccs === iccs);
  return node;
}

/** The nodes after the start up to this one, and those that its own line goes on with. @param {Study} study @param {number} node */
export function pathThrough(study, node) {
  const { nodes } = study;
  const parent = parents.get(study) ?? nodes.map(() => 0);
  if (!parents.has(study))
    for (const [place, { children }] of nodes.entries()) for (const child of children) parent[child] = place;
  parents.set(study, parent);
  const path = [];
  for (let at = node; at > 0; at = parent[at]) path.push(at);
  const cursor = path.reverse().length;
  for (let at = nodes[node].children[0]; at; at = nodes[at].children[0]) path.push(at);
  return { path, cursor };
}
