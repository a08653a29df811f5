// The classic endings, and exercises with the pupil's progress.

import { backend } from "./backend.js";
import { button, byId, control, html, note, replace, say } from "./dom.js";
import { opponent, turnOf } from "./fen.js";
import { fail, HOLD, isMistake, load, undo } from "./game.js";
import { recall, remember, state, update, words } from "./state.js";

/** @import { Drill, Ending, View } from "./types.js" */

/** The materials that are offered for exercises even before their tables are there. */
const CLASSICS = ["KNKA", "KNKB", "KPPKAA", "KRKN", "KRKAABB", "KACKAA", "KRKNAA", "KNPKAAB", "KRCKR"];

/** For each kind of exercise and each seed, whether it was solved at the first try and with no hint. */
const PROGRESS = "canju.progress";
/** @type {Record<string, Record<string, boolean>>} */
const progress = recall("localStorage", PROGRESS) ?? {};

/** @param {Omit<Drill, "seed">} drill */
const kindOf = ({ material, task, level }) => `${material},${task},${level}`;

/** @param {Omit<Drill, "seed">} drill */
function score(drill) {
  const results = Object.values(progress[kindOf(drill)] ?? {});
  return words().score(results.filter(Boolean).length, results.length);
}

/** @param {Drill} drill @param {View} view */
const isSolved = ({ task }, { end }) =>
  Boolean(end) && (task === "win" ? end?.winner === state.human : end?.winner !== opponent(state.human));

/** Notes how the exercise on the board has gone, as soon as that is settled. */
export function keepScore() {
  const { drill, view, grade, hinting } = state;
  if (!drill || !view || !(view.end || isMistake(grade) || hinting)) return;
  // Another tab may have added to it.
  Object.assign(progress, recall("localStorage", PROGRESS));
  progress[kindOf(drill)] ??= {};
  progress[kindOf(drill)][drill.seed] ??= isSolved(drill, view) && !isMistake(grade);
  remember("localStorage", PROGRESS, progress);
}

/**
 * Starts the first exercise of a kind that has not been tried.
 * @param {Omit<Drill, "seed">} kind @param {number} after @returns {Promise<void>}
 */
export async function startDrill(kind, after = 0) {
  const seed = Math.max(after, ...Object.keys(progress[kindOf(kind)] ?? {}).map(Number)) + 1;
  const { material, task, level } = kind;
  const reply = await backend.ask("exercise", { material, task, level: `${level}`, seed: `${seed}` });
  if ("error" in reply) return fail(reply, () => startDrill(kind, after));
  const human = turnOf(reply.fen);
  await load(reply.fen, { mode: "play", drill: { ...kind, seed }, human, flipped: human === "black", metric: "dtm" });
}

/** @param {Drill} drill @param {View} view */
export function drillNotes(drill, view) {
  const text = words();
  const next = button({ id: "next", click: () => startDrill(drill, drill.seed) }, text.nextExercise);
  const again = button({ id: "again", class: "primary", click: undo }, text.retry);
  const isWrong = isMistake(state.grade) || (view.end && !isSolved(drill, view));
  const task = drill.task === "win" ? text.winIt(state.human) : text.holdIt(state.human, HOLD.drill / 2);
  const isOnly = view.only && !view.end && turnOf(view.fen) === state.human;
  const sentence = view.end && !isWrong ? text.solved : `${task} ${isOnly ? text.oneMove : ""}`;
  next.classList.toggle("primary", Boolean(view.end) && !isWrong);
  const buttons = html("div", { class: "row" }, ...(isWrong ? [again] : []), next);
  return [note(view.end && !isWrong ? "good" : "", `${sentence} ${score(drill)}`, buttons)];
}

/** The kind of exercise that the menus name. @returns {Omit<Drill, "seed">} */
export const chosenDrill = () => ({
  material: control("drill-material").value || CLASSICS[0],
  task: control("drill-task").value === "draw" ? "draw" : "win",
  level: Number(control("drill-level").value),
});

/** @param {Ending} ending */
function endingRow({ name, book, claim, fen, material, positions, result, plies }) {
  const text = words();
  const winner = result === "win" ? turnOf(fen) : opponent(turnOf(fen));
  const win = typeof plies === "number" ? text.wins(winner, plies) : text.winsBare(winner);
  const value = result === "draw" ? text.drawn : result ? win : text.unsolved(positions);
  const differs = result && claim.startsWith("win") === (result === "draw");
  const about = [text.describe(material), text.books[book], differs ? text.bookDiffers : ""];
  const row = button(
    { click: () => load(fen, { mode: "learn" }), "aria-current": fen === state.view?.start },
    html(
      "span",
      { class: "name" },
      html("span", { lang: "zh" }, name),
      html("small", {}, about.filter(Boolean).join(" · ")),
    ),
    html("span", { class: `value ${result === "draw" ? "draw" : result ? "win" : "open"}` }, value),
  );
  return html("li", {}, row);
}

let hasAsked = false;

async function fetchEndings() {
  hasAsked = true;
  const reply = await backend.ask("endings", {});
  if ("error" in reply) fail(reply, fetchEndings);
  else update({ ...reply, failure: null });
}

export function renderLearning() {
  const text = words();
  if (!hasAsked) fetchEndings();
  const { material } = chosenDrill();
  const names = [...new Set([...CLASSICS, ...state.tables])];
  byId("drill-material").replaceChildren(...names.map((name) => html("option", { value: name }, text.describe(name))));
  control("drill-material").value = material;
  say("score", score(chosenDrill()));

  const wanted = control("search").value.trim().toLowerCase();
  const matches = (/** @type {Ending} */ it) =>
    `${it.name} ${it.material} ${text.describe(it.material)}`.toLowerCase().includes(wanted);
  const rows = state.endings.filter(matches).map(endingRow);
  replace("endings", rows.length > 0 || !wanted ? rows : [html("li", { class: "empty" }, text.noMatch)]);
}
