// The panel of Files.

import { goToNode, opened } from "../state/file.js";
import { words } from "../state/settings.js";
import { tables } from "../state/tables.js";
import { pathThrough } from "../state/tree.js";
import { bringIntoView, byId, control, draw, enable, html, isStale, note, say } from "./dom.js";
import { problemNotes } from "./problems.js";
import { drawTree } from "./tree.js";

/** A game can have any number of problems, and this many are shown. */
const MOST_PROBLEMS = 3;
/** Of a larger tree, only the line that the board is on is drawn. */
const MOST_NODES = 2000;

function fileNotes() {
  const { file, number, study } = opened;
  const text = words();
  const problems = [...(file?.games[number].problems ?? []), ...(file?.remarks ?? [])];
  const shown = problems.slice(0, MOST_PROBLEMS).map(text.pick).join("\n");
  return [
    ...(!file && opened.isLost ? [note("bad", text.notices.fileNotKept)] : []),
    ...(shown ? [note("bad", text.unread(shown, problems.length - MOST_PROBLEMS))] : []),
    ...(study?.hasWrongResult ? [note("bad", text.wrongResult)] : []),
    ...(study && !study.isChecked ? [note("", text.unchecked)] : []),
    ...(study?.trouble && study.trouble.code !== "noTable" ? problemNotes(study.trouble) : []),
  ];
}

export function drawFile() {
  const { file, number, study, node } = opened;
  const text = words();
  draw("games", [file], () =>
    (file?.games ?? []).map((game, i) =>
      html("option", { value: i }, `${i + 1}. ${game.title}${game.pgn ? "" : ` (${text.unreadable})`}`),
    ),
  );
  if (isStale("game", [file, number])) control("games").value = `${number}`;
  byId("games").hidden = !file;
  byId("tree").hidden = !study;
  enable("save-pgn", file);
  say("file-help", file ? "" : text.fileHelp);
  draw("file-notes", [file, number, study, tables.solving, tables.failed], fileNotes);

  const path = study && study.nodes.length > MOST_NODES ? pathThrough(study, node).path : null;
  const isRedrawn = draw("tree", [study, path?.at(-1)], () => (study ? [drawTree(study, path, goToNode)] : []));
  if (!isStale("node", [node]) && !isRedrawn) return;
  byId("tree").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const move = byId("tree").querySelector(`button[value="${node}"]`);
  move?.setAttribute("aria-current", "true");
  bringIntoView(move?.parentElement);
}
