// The panel of Learn: the choice of exercises, and the classic endings.

import { chosenKind, score } from "../state/exercise.js";
import { opponent, turnOf } from "../state/fen.js";
import { board, gameFrom, show } from "../state/game.js";
import { words } from "../state/settings.js";
import { syllabus } from "../state/syllabus.js";
import { tables } from "../state/tables.js";
import { button, byId, control, draw, html, say } from "./dom.js";

/** @import { Ending } from "../messages.js" */
/** @import { DrillKind } from "../types.js" */

/** A table of up to so many positions is offered even where the page cannot build it: its command takes seconds. */
const SMALL = 3e6;

/** The kind of exercise that the menus name. @returns {DrillKind} */
export const kindInMenus = () => ({
  material: control("drill-material").value || chosenKind().material,
  task: control("drill-task").value === "draw" ? "draw" : "win",
  level: Number(control("drill-level").value),
});

function drawMenus() {
  const text = words();
  const { material, task, level } = chosenKind();
  const isInReach = (/** @type {{ material: string, positions: number }} */ topic) =>
    topic.positions <= Math.max(tables.most, SMALL) || tables.list.some((table) => table.material === topic.material);
  draw("drill-material", [syllabus.topics, tables.list, tables.most], () =>
    syllabus.topics
      .filter(isInReach)
      .map((topic) => html("option", { value: topic.material }, text.describe(topic.material))),
  );
  control("drill-material").value = material;
  const tasks = syllabus.topics.find((topic) => topic.material === material)?.tasks ?? ["win"];
  draw("drill-task", tasks, () => tasks.map((value) => html("option", { value }, text.tasks[value])));
  control("drill-task").value = tasks.includes(task) ? task : "win";
  control("drill-level").value = `${level}`;
  say("score", text.score(score()));
}

/** @param {Ending} ending */
function endingRow({ name, book, differs, fen, material, positions, result, plies }) {
  const text = words();
  const winner = result === "win" ? turnOf(fen) : opponent(turnOf(fen));
  const win = plies === null ? text.winsBare(winner) : text.wins(winner, plies);
  const value = result === "draw" ? text.drawn : result ? win : text.unsolved(positions);
  const about = [text.describe(material), text.books[book], differs ? text.bookDiffers : ""];
  const row = button(
    { value: fen, click: () => show(gameFrom(fen, { mode: "learn" })) },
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

export function drawLearning() {
  drawMenus();
  const { endings, found } = syllabus;
  draw("endings", [endings, found], () =>
    found?.length === 0 ? [html("li", { class: "empty" }, words().noMatch)] : (found ?? endings).map(endingRow),
  );
  for (const row of byId("endings").querySelectorAll("button")) {
    if (row.value === board.game.start) row.setAttribute("aria-current", "true");
    else row.removeAttribute("aria-current");
  }
}
