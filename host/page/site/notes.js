// The sentences beside the board: grades, rules that matter here, and what has gone wrong.

import { button, html, note } from "./dom.js";
import { readBoard } from "./fen.js";
import { FIRST_POSITION, isMistake, load, refresh, setUp } from "./game.js";
import { drillNotes } from "./learn.js";
import { progressNote, troubleNote } from "./solving.js";
import { spell, state, words } from "./state.js";

/** @import { State } from "./state.js" */
/** @import { Grade, View } from "./types.js" */

/** @param {Grade} grade */
function gradeNote(grade) {
  const text = words();
  const parts = [text.grades[grade.kind], grade.cause && text.because[grade.cause]];
  if (grade.refutation.length > 0) parts.push(text.refutation(spell(grade.refutation)));
  const isGood = ["Best", "Only", "Keeps"].includes(grade.kind);
  // In an exercise, the right move is for the pupil to find.
  if (!isGood && !state.drill) parts.push(text.better(spell([grade.better])));
  return note(
    isGood ? "good" : isMistake(grade) || grade.kind === "Foul" ? "bad" : "",
    parts.filter(Boolean).join(" "),
  );
}

/** Where distances are lacking, or the move limit or the repetition rule decides. @param {View} view */
function ruleNotes({ limit, repetition, needsRule, trap, end, metric, result }) {
  const text = words();
  const sentences = [
    metric === "wdl" && result !== "draw" && text.resultsAlone,
    repetition && text.repetition(repetition),
    limit?.leftOut && text.study,
    limit && !limit.leftOut && (limit.verdict !== "holds" || limit.matters) && text.limits[limit.verdict](limit.left),
    needsRule ? text.needsRule : trap && text.trap,
  ];
  return end ? [] : sentences.flatMap((sentence) => (sentence ? [note("", sentence)] : []));
}

/** Each has a next step. @param {NonNullable<State["failure"]>} failure */
export function failureNotes({ refusal, retry, text }) {
  const { phrase, trouble } = refusal;
  const sentence = phrase ? words().phrases[phrase] : words().refusal(refusal);
  if (trouble) return [...(phrase ? [note("bad", sentence)] : []), troubleNote(trouble, retry, Boolean(phrase))];
  const steps = [];
  if (phrase === "offline" || phrase === "crashed") steps.push(button({ click: retry }, words().retry));
  else if (text !== undefined) {
    const board = readBoard(text).size > 0 ? text : (state.view?.fen ?? FIRST_POSITION.fen);
    steps.push(button({ id: "correct", click: () => setUp(board) }, board === text ? words().correct : words().edit));
  }
  if (!state.view) steps.push(button({ click: () => load(FIRST_POSITION.fen) }, words().startAfresh));
  return [note("bad", sentence, ...(steps.length > 0 ? [html("div", { class: "row" }, ...steps)] : []))];
}

export function notes() {
  const { view, editor, mode, grade, drill, solving, notice, failure } = state;
  const text = words();
  const all = [...progressNote(), ...(notice ? [note("", text.notices[notice])] : [])];
  if (editor) return [...all, ...(editor.refusal ? [note("bad", text.refusal(editor.refusal))] : [])];
  if (!view || mode === "tables") return all;
  if (mode === "play") {
    if (drill) all.push(...drillNotes(drill, view));
    if (grade) all.push(gradeNote(grade));
    else if (!drill && !view.end) all.push(note("", text.youPlay(state.human)));
  }
  // A file's own note offers the table that marks most of its moves.
  const isSaidElsewhere = solving || failure?.refusal.trouble || (mode === "file" && state.study);
  if (view.trouble && !view.end && !isSaidElsewhere) all.push(troubleNote(view.trouble, refresh));
  all.push(...ruleNotes(view));
  if (view.distances?.kind === "missing" && !view.end && !isSaidElsewhere) {
    all.push(troubleNote({ ...view.distances, hasResults: true }, refresh));
  }
  return all;
}
