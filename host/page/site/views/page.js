// Draws the whole page from its state.

import { board } from "../state/game.js";
import { saving } from "../state/saving.js";
import { notation, settings, words } from "../state/settings.js";
import { tables } from "../state/tables.js";
import { work } from "../state/work.js";
import { byId, control, draw, html, isStale, say } from "./dom.js";
import { drawEditor } from "./editor.js";
import { drawFile } from "./file.js";
import { keepingFocus } from "./keyboard.js";
import { drawLearning } from "./learn.js";
import { drawMoves } from "./moves.js";
import { drawNotes } from "./notes.js";
import { drawStage } from "./stage.js";
import { drawTables } from "./tables.js";

/** @param {string} selector */
const all = (selector) => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));

/** The words that change only with the settings and the mode. */
function drawLabels() {
  const { mode } = board.game;
  if (!isStale("labels", [mode])) return;
  const text = words();
  const word = (/** @type {string | undefined} */ key) => String(text[/** @type {keyof typeof text} */ (key)]);
  document.documentElement.lang = settings.language === "zh" ? "zh-Hans" : "en";
  for (const element of all("[data-text]")) element.textContent = word(element.dataset.text);
  for (const element of all("[data-label]")) {
    element.title = word(element.dataset.label);
    element.setAttribute("aria-label", element.title);
  }
  for (const element of all("[data-modes]")) element.hidden = !element.dataset.modes?.split(" ").includes(mode);
  for (const tab of all("#modes button")) tab.setAttribute("aria-pressed", `${tab.getAttribute("value") === mode}`);
  byId("squares").setAttribute("aria-label", mode === "edit" ? text.boardInSetUp : text.board);
  control("fen").placeholder = text.fen;
  control("search").placeholder = text.search;
  say("glyphs", settings.letters ? text.glyphs : text.letters);
  control("notation").value = notation();
}

/** A menu is set only when the game is another, so that it never jumps back under the arrow keys. */
function drawMenus() {
  const { game } = board;
  const text = words();
  const limits = [...new Set([120, 100, game.limit, 0])];
  const hasNewLimits = draw("limit", limits, () =>
    limits.map((plies) => html("option", { value: plies }, text.limit(plies))),
  );
  const hasNewExamples = draw("examples", [tables.list], () => [
    html("option", { value: "" }, text.examples),
    ...tables.list.map(({ material }) => html("option", { value: material }, text.describe(material))),
  ]);
  control("examples").disabled = tables.list.length === 0;
  const isUndone = isStale("menus", [game, work.failure]);
  if (isUndone || hasNewLimits) control("limit").value = `${game.limit}`;
  if (isUndone) control("metric").value = game.metric;
  if (isStale("example", [game]) || hasNewExamples) control("examples").value = game.example;
}

/** The box has the position on the board. What the user is typing stays, and so does a text that was refused. */
function drawBox() {
  const { game, view } = board;
  const box = control("fen");
  const text = work.failure?.text ?? (game.mode === "edit" ? game.sketch : (view?.fen ?? ""));
  const isBeingTyped = box === document.activeElement && "typed" in box.dataset;
  if (isStale("box", [text, game]) && !isBeingTyped) box.value = text;
  say("share", saving.hasCopiedLink ? words().copied : words().share);
}

/** What could not be downloaded is shown, to be copied. */
async function drawCopy() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("copy"));
  const blob = saving.isShown ? saving.saved?.blob : undefined;
  if (!isStale("copy", [blob]) || !blob) return;
  const isPicture = blob.type === "image/png";
  say("copy-help", isPicture ? words().copyPicture : words().copyText);
  const content = isPicture
    ? html("img", { alt: words().saveImage })
    : html("textarea", { readonly: "", rows: 12 }, await blob.text());
  // Apps save a picture that is pressed on, but only if it holds its own bytes.
  const reader = Object.assign(new FileReader(), { onload: () => content.setAttribute("src", `${reader.result}`) });
  if (isPicture) reader.readAsDataURL(blob);
  byId("copied").replaceChildren(content);
  if (!dialog.open) dialog.showModal();
  if (content instanceof HTMLTextAreaElement) content.select();
}

/** @type {Record<string, () => void>} */
const PANELS = { edit: drawEditor, learn: drawLearning, file: drawFile, tables: drawTables };

export function drawPage() {
  keepingFocus(() => {
    drawLabels();
    drawMenus();
    drawBox();
    drawStage();
    drawMoves();
    drawNotes();
    PANELS[board.game.mode]?.();
  });
  drawCopy();
}
