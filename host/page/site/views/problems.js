// What has gone wrong, and for each problem a next step.

import { backend } from "../backend/index.js";
import { FIRST_POSITION, load, setMode } from "../state/actions.js";
import { setUp } from "../state/editor.js";
import { readSketch } from "../state/fen.js";
import { board } from "../state/game.js";
import { notation, words } from "../state/settings.js";
import { listTables, solve, tables } from "../state/tables.js";
import { button, html, note, row } from "./dom.js";

/** @import { Missing } from "../messages.js" */
/** @import { Problem } from "../types.js" */

/** The problems that may have passed by the next try. @type {Problem["code"][]} */
const PASSING = [
  "offline",
  "crashed",
  "cancelled",
  "busy",
  "buildFailed",
  "damaged",
  "unreadable",
  "libraryOffline",
  "libraryDamaged",
  "fileUnreadable",
];

const code = (/** @type {string} */ text) => html("code", {}, text);
/** @param {string} label @param {() => unknown} click */
const action = (label, click) => button({ click }, label);

/** @param {Problem} problem */
export function sentenceOf(problem) {
  const sentence = /** @type {(problem: Problem, notation: string) => string} */ (words().problems[problem.code]);
  return sentence(problem, notation());
}

/** The commands that get a table, for one that the page cannot build. @param {Missing} missing */
function commands({ command, material }) {
  if (!backend.storage) return [words().buildByCommand, code(command), tables.most ? "" : words().orServeGenerate];
  const pack = `${command.replace("generate", "pack")} --out ${material}.pak`;
  return [words().buildAndPack, code(command), code(pack)];
}

/** @param {Missing & Problem} missing @param {() => unknown} retry */
function missingNote(missing, retry) {
  const text = words();
  const sum = (/** @type {"positions" | "bytes"} */ field) =>
    missing.jobs.reduce((total, job) => total + job[field], 0);
  const cost =
    sentenceOf(missing) + text.cost(missing.jobs.length, sum("bytes"), sum("positions") * backend.secondsPerPosition);
  const fits = missing.jobs.every((job) => job.positions <= tables.most) && tables.failed !== missing.material;
  if (!fits) return note("bad", cost, " ", ...commands(missing), row(action(text.retry, retry)));
  const label = backend.storage ? text.solveHere : text.solveOnServer;
  return note(
    "",
    cost,
    row(button({ id: "solve", class: "primary", click: () => solve(missing.material, missing) }, label)),
  );
}

/** @param {Problem} problem @param {() => unknown} retry @param {string | undefined} refused */
function steps(problem, retry, refused) {
  const text = words();
  if (problem.code === "noTable")
    return [action(text.edit, () => setMode("edit")), action(text.endings, () => setMode("learn"))];
  if (PASSING.includes(problem.code)) return [button({ id: "retry", click: retry }, text.retry)];
  if (refused === undefined) return [];
  const hasBoard = readSketch(refused).pieces.size > 0;
  const sketch = hasBoard ? refused : (board.view?.fen ?? FIRST_POSITION.fen);
  const correct = button({ id: "correct", click: () => setUp(sketch) }, hasBoard ? text.correct : text.edit);
  return board.view ? [correct] : [correct, action(text.startAfresh, () => load(FIRST_POSITION.fen))];
}

/**
 * The notes on a problem. While a table is being solved, none is offered.
 * @param {Problem} problem @param {() => unknown} retry @param {string} [refused] The text of a position that it is about.
 */
export function problemNotes(problem, retry = () => listTables(true), refused = undefined) {
  if (problem.code === "missing") return tables.solving ? [] : [missingNote(problem, retry)];
  const remedy = "remedy" in problem && problem.remedy ? [code(words().pick(problem.remedy))] : [];
  const next = steps(problem, retry, refused);
  return [
    note(
      problem.code === "cancelled" ? "" : "bad",
      sentenceOf(problem),
      ...remedy,
      ...(next.length > 0 ? [row(...next)] : []),
    ),
  ];
}
