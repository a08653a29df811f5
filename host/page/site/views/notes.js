// The replies beside the board: grades, rules that matter here, and what has gone wrong.

import { hasFailed, isSolved, score } from "../state/exercise.js";
import { turnOf } from "../state/fen.js";
import { opened } from "../state/file.js";
import { board, HOLD } from "../state/game.js";
import { isMistake, isSecret } from "../state/play.js";
import { saving, setSaving } from "../state/saving.js";
import { spell, words } from "../state/settings.js";
import { tables } from "../state/tables.js";
import { work } from "../state/work.js";
import { button, byId, draw, note, row, say } from "./dom.js";
import { problemNotes, sentenceOf } from "./problems.js";

/** @import { Grade, View } from "../messages.js" */

/** @param {Grade} grade */
function gradeNote(grade) {
  const text = words();
  const parts = [text.grades[grade.merit], grade.cause && text.because[grade.cause]];
  if (grade.refutation.length > 0) parts.push(text.refutation(spell(grade.refutation)));
  const isGood = ["best", "only", "keeps"].includes(grade.merit);
  // In an exercise, the right move is for the pupil to find.
  if (!isGood && !board.game.drill) parts.push(text.better(spell([grade.better])));
  return note(
    isGood ? "good" : isMistake(grade) || grade.merit === "foul" ? "bad" : "",
    parts.filter(Boolean).join(" "),
  );
}

/** What the player is to do, and how the last move was. @param {View} view */
function playNotes(view) {
  const { drill, human } = board.game;
  const text = words();
  const side = human ?? "red";
  const grade = view.grade ? [gradeNote(view.grade)] : [];
  if (!drill) return view.grade || view.end ? grade : [note("", view.answer ? text.youPlay(side) : text.nobodyAnswers)];
  if (isSolved()) return [note("good", `${text.solved} ${text.score(score())}`)];
  const task = drill.task === "win" ? text.winIt(side) : text.holdIt(side, HOLD.drill / 2);
  const isOnly = view.answer?.only && turnOf(view.fen) === side;
  return [...grade, note("", [task, isOnly && text.oneMove, hasFailed() && text.comesBack].filter(Boolean).join(" "))];
}

/** Where distances are lacking, or the move limit or the repetition rule decides. @param {View} view */
function ruleNotes({ repetition, answer, end }) {
  const text = words();
  const said = isSecret() ? null : answer;
  const sentences = [
    said && !said.metric && said.result !== "draw" && text.resultsAlone,
    repetition && text.repetition(repetition),
    said?.limit && text.limits[said.limit.effect](said.limit.left),
    said?.needsRule ? text.needsRule : said?.trap && text.trap,
  ];
  return end ? [] : sentences.flatMap((sentence) => (sentence ? [note("", sentence)] : []));
}

function savedNotes() {
  const { saved } = saving;
  if (!saved) return [];
  const text = words();
  const isWhole = saved.leftOut.games + saved.leftOut.others === 0;
  const show = button({ id: "show-saved", click: () => setSaving({ isShown: true }) }, text.showSaved);
  return [note(isWhole ? "" : "bad", text.saved(saved.name), isWhole ? "" : text.leftOut(saved.leftOut), row(show))];
}

function positionNotes() {
  const { game, view, illegal } = board;
  if (game.mode === "edit") return illegal ? [note("bad", sentenceOf({ code: "illegal", ...illegal }))] : [];
  if (!view || game.mode === "tables") return [];
  // A file's own note offers the table that marks most of its moves.
  const isOffered = work.failure?.problem.code === "missing" || (game.mode === "file" && opened.study);
  const problem = view.trouble ?? (isSecret() ? null : view.answer?.distances);
  const isSaid = problem && !view.end && !(isOffered && ["missing", "noTable"].includes(problem.code));
  return [
    ...(game.mode === "play" ? playNotes(view) : []),
    ...ruleNotes(view),
    ...(isSaid ? problemNotes(problem) : []),
  ];
}

/** The replies that have been brought into view. */
let lastSaid = "";

export function drawNotes() {
  const { game, view, illegal } = board;
  const { failure, notices } = work;
  const { solving } = tables;
  const text = words();
  byId("solving").hidden = !solving;
  say("solving-what", solving ? text.solving(solving.material) : "");
  byId("progress").setAttribute("value", `${solving?.done ?? 0}`);

  const offers = [solving, tables.failed, tables.most];
  draw("error", [failure, ...offers], () =>
    failure ? problemNotes(failure.problem, failure.retry, failure.text) : [],
  );
  draw("notes", [view, game, illegal, failure, saving.saved, opened.study, ...offers, ...notices], () => [
    ...savedNotes(),
    ...positionNotes(),
    ...[...notices].map((notice) => note("", text.notices[notice])),
  ]);

  // In a file the reply to a step is the move's comment, and the panel stays with that.
  const notes = game.mode === "file" ? [saving.saved?.name, ...notices].join("") : byId("notes").textContent;
  const said = `${game.mode} ${byId("solving-what").textContent}${byId("error").textContent}${notes}`;
  const isNews = said !== lastSaid && (said !== `${game.mode} ` || !lastSaid.startsWith(game.mode));
  if (isNews) byId("panel").scrollTop = 0;
  lastSaid = said;
}
