// All that the page knows. Whatever changes it calls `update`, and the page is drawn again.

import { en } from "./text-en.js";
import { zh } from "./text-zh.js";

/** @import { Editor } from "./editor.js" */
/** @import { Drill, Ending, Grade, Metric, Mode, Move, Notation, Notice, OpenFile, Refusal, Side, Study, View } from "./types.js" */

export const USUAL_LIMIT = 120;

/**
 * @typedef {object} State
 * @property {Mode} mode
 * @property {View | null} view The position on the board.
 * @property {Move[]} game The game's moves, including those that have been stepped back over.
 * @property {Metric} metric
 * @property {number} limit The move limit, or 0.
 * @property {Side} human The player's side, in the mode "play".
 * @property {Drill | null} drill The exercise that is being played.
 * @property {Grade | null} grade How good the player's last move was.
 * @property {Editor | null} editor
 * @property {string | null} selected
 * @property {boolean} flipped
 * @property {boolean} hinting
 * @property {Move | null} arriving The move that the board has yet to slide.
 * @property {{ refusal: Refusal, retry: () => unknown, text?: string } | null} failure `text` is a refused position.
 * @property {Notice | null} notice
 * @property {string[]} tables
 * @property {number} most The most positions of a table that the back end builds.
 * @property {{ material: string, cancel: () => void } | null} solving
 * @property {Ending[]} endings
 * @property {OpenFile | null} file
 * @property {number} gameNumber Which of the file's games is shown, from 0.
 * @property {Study | null} study That game.
 */

/** @type {State} */
export const state = {
  mode: "analyse",
  view: null,
  game: [],
  metric: "dtm",
  limit: USUAL_LIMIT,
  human: "red",
  drill: null,
  grade: null,
  editor: null,
  selected: null,
  flipped: false,
  hinting: false,
  arriving: null,
  failure: null,
  notice: null,
  tables: [],
  most: 0,
  solving: null,
  endings: [],
  file: null,
  gameNumber: 0,
  study: null,
};

export const changes = new EventTarget();

/** @param {Partial<State>} changed */
export function update(changed = {}) {
  Object.assign(state, changed);
  changes.dispatchEvent(new Event("change"));
}

/** @param {"localStorage" | "sessionStorage"} place @param {string} key */
export function recall(place, key) {
  try {
    return JSON.parse(window[place].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {"localStorage" | "sessionStorage"} place @param {string} key @param {unknown} value */
export function remember(place, key, value) {
  try {
    window[place].removeItem(key);
    window[place].setItem(key, JSON.stringify(value));
  } catch {
    // Where storage is blocked or full, it lasts as long as the page.
  }
}

/** @type {{ language: string, letters: boolean, notation?: Notation }} */
export const settings = {
  language: navigator.language.startsWith("zh") ? "zh" : "en",
  letters: false,
  ...recall("localStorage", "canju"),
};

/** @param {Partial<typeof settings>} changed */
export function configure(changed) {
  remember("localStorage", "canju", Object.assign(settings, changed));
  update();
}

export const words = () => (settings.language === "zh" ? zh : en);
/** @returns {Notation} */
export const notation = () => settings.notation ?? (settings.language === "zh" ? "chinese" : "iccs");
/** @param {Move[]} moves */
export const spell = (moves) => moves.map((move) => move[notation()]).join(" ");
