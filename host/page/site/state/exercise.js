// Exercises, and all that is remembered of the pupil's work on them.

import { ask } from "../backend/index.js";
import { changed, follow } from "./changes.js";
import { opponent } from "./fen.js";
import { act, arrive, board, gameFrom } from "./game.js";
import { isStuck, look } from "./play.js";
import { recall, remember } from "./settings.js";

/** @import { Drill, DrillKind } from "../types.js" */

/** @typedef {{ drill: Drill, fen: string, due: number, isBack: boolean }} Failed It comes back when so many have been started. */

/**
 * @typedef {object} Course
 * @property {DrillKind} kind The kind that was last chosen.
 * @property {number} started
 * @property {Record<string, number[]>} seen For each material, the keys of the exercises that have been set.
 * @property {Failed[]} failed
 */

/** For each kind of exercise and each seed, whether it was solved at the first try and with no help. */
const PROGRESS = "canju.progress";
const COURSE = "canju.course";
/** The exercises that come between a failed one and its return. */
const BETWEEN = 3;
/** The keys of one material that fit in a question. */
const MOST_SEEN = 4000;

// Both are read afresh each time, since another tab may have added to them.
/** @returns {Record<string, Record<string, boolean>>} */
const progress = () => recall("localStorage", PROGRESS) ?? {};
/** @returns {Course} */
const course = () => ({
  kind: { material: "KNKA", task: "win", level: 1 },
  started: 0,
  seen: {},
  failed: [],
  ...recall("localStorage", COURSE),
});

/** @param {(course: Course) => unknown} change */
function changeCourse(change) {
  const own = course();
  change(own);
  remember("localStorage", COURSE, own);
}

/** @param {DrillKind} kind */
const nameOf = ({ material, task, level }) => `${material},${task},${level}`;

export const chosenKind = () => course().kind;

/** @param {DrillKind} kind */
export function chooseKind(kind) {
  changeCourse((own) => Object.assign(own, { kind }));
  changed();
}

/** The exercises of all kinds that were right at the first try, and those that were tried. */
export function score() {
  const results = Object.values(progress()).flatMap(Object.values);
  return { solved: results.filter(Boolean).length, tried: results.length };
}

/** @param {Drill} drill @param {string} fen @param {AbortSignal} signal @param {(course: Course) => unknown} note */
function set(drill, fen, signal, note) {
  const commit = () =>
    changeCourse((own) => {
      own.started++;
      note(own);
    });
  const game = gameFrom(fen, { mode: "play", drill, metric: "dtm", human: drill.task === "win" ? "red" : "black" });
  return arrive(game, signal, { commit });
}

/** Starts a failed exercise of this kind if one is due, and otherwise one that the pupil has not had. @param {DrillKind} kind */
export const startExercise = ({ material, task, level }) =>
  act(async (signal) => {
    const { started, seen, failed } = course();
    const name = nameOf({ material, task, level });
    const due = failed.find((it) => nameOf(it.drill) === name && it.due <= started);
    if (due) {
      const bringBack = (/** @type {Course} */ own) =>
        Object.assign(own.failed.find((it) => it.fen === due.fen) ?? {}, { isBack: true, due: own.started + BETWEEN });
      return set(due.drill, due.fen, signal, bringBack);
    }
    const seed = Math.max(started, ...Object.keys(progress()[name] ?? {}).map(Number)) + 1;
    const parameters = { material, task, level: `${level}`, seed: `${seed}`, seen: `${seen[material] ?? ""}` };
    const { fen, key } = await ask("exercise", parameters, { signal });
    return set({ material, task, level, seed }, fen, signal, (own) => {
      own.seen[material] = [...(own.seen[material] ?? []), key].slice(-MOST_SEEN);
    });
  });

/** Whether the exercise on the board has ended as it should. */
export function isSolved() {
  const { game, view } = board;
  if (!game.drill || !game.human || !view?.end || isStuck()) return false;
  const winner = "winner" in view.end ? view.end.winner : null;
  return game.drill.task === "win" ? winner === game.human : winner !== opponent(game.human);
}

/** Whether the exercise on the board has gone wrong. */
export const hasFailed = () => board.game.drill !== null && (isStuck() || (Boolean(board.view?.end) && !isSolved()));

/** @param {Drill} drill @param {string} fen @param {boolean} isRight */
function keepResult(drill, fen, isRight) {
  const all = progress();
  all[nameOf(drill)] = { [drill.seed]: isRight, ...all[nameOf(drill)] };
  remember("localStorage", PROGRESS, all);
  changeCourse((own) => {
    const known = own.failed.find((it) => it.fen === fen);
    // One that was put right in the same sitting still comes back.
    if (isRight && !known?.isBack) return;
    own.failed = own.failed.filter((it) => it !== known);
    if (!isRight) own.failed.push({ drill, fen, due: own.started + BETWEEN, isBack: false });
  });
}

follow(() => {
  const { game, view } = board;
  if (!game.drill || !view) return;
  const isHelped = game.mode === "analyse" || game.isRevealed || look.hinted === view;
  if (isSolved() || isHelped || hasFailed()) keepResult(game.drill, game.start, isSolved());
});
