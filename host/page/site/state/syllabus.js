// The classic endings, and the search among them.

import { ask } from "../backend/index.js";
import { follow } from "./changes.js";
import { board } from "./game.js";
import { Lane } from "./work.js";

/** @import { Ending, Topic } from "../messages.js" */

export const syllabus = {
  /** @type {Ending[]} */
  endings: [],
  /** @type {Topic[]} */
  topics: [],
  /** The endings that the search has found, or `null` for all. @type {Ending[] | null} */
  found: null,
};

const lane = new Lane();
let hasAsked = false;

/** @param {string} text @returns {Promise<void>} */
export function search(text) {
  const job = async (/** @type {AbortSignal} */ signal) => {
    if (syllabus.endings.length === 0) Object.assign(syllabus, await ask("endings", {}, { signal }));
    const found = text.trim() ? await ask("search", { text }, { signal }) : null;
    syllabus.found = found?.places.map((place) => syllabus.endings[place]) ?? null;
  };
  return lane.run(job, () => search(text));
}

follow(() => {
  if (hasAsked || board.game.mode !== "learn") return;
  hasAsked = true;
  search("");
});
