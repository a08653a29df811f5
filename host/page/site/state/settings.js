// The user's choices of language and notation, and the small things that the browser remembers.

import { en } from "../text/en.js";
import { zh } from "../text/zh.js";
import { changed } from "./changes.js";

/** @import { Move } from "../messages.js" */
/** @import { Notation } from "../types.js" */

/** What could not be stored, since storage is blocked or full. It lasts as long as the page. @type {Map<string, unknown>} */
const unstored = new Map();

/** @param {"localStorage" | "sessionStorage"} place @param {string} key */
export function recall(place, key) {
  try {
    return unstored.get(key) ?? JSON.parse(window[place].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {"localStorage" | "sessionStorage"} place @param {string} key @param {unknown} value */
export function remember(place, key, value) {
  try {
    window[place].setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

/** @type {{ language: "en" | "zh", letters: boolean, notation?: Notation }} */
export const settings = {
  language: navigator.language.startsWith("zh") ? "zh" : "en",
  letters: false,
  ...recall("localStorage", "canju"),
};

/** @param {Partial<typeof settings>} chosen */
export function configure(chosen) {
  remember("localStorage", "canju", Object.assign(settings, chosen));
  changed();
}

export const words = () => (settings.language === "zh" ? zh : en);
/** @returns {Notation} */
export const notation = () => settings.notation ?? (settings.language === "zh" ? "chinese" : "iccs");
/** @param {Move[]} moves */
export const spell = (moves) => moves.map((move) => move[notation()]).join(" ");
