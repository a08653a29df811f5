// What the user takes away from the page: a picture, a file of games, or the link.

import { ask } from "../backend/index.js";
import { changed, follow } from "./changes.js";
import { opened } from "./file.js";
import { board } from "./game.js";
import { notation } from "./settings.js";
import { Lane, moveOn, tell } from "./work.js";

/** @import { Game } from "../types.js" */

/** @typedef {{ name: string, blob: Blob, leftOut: { games: number, others: number }, game: Game }} Saved */

/** A diagram has so many pixels for each of the drawing's, so that it prints sharply. */
const SCALE = 3;
/** The web views of apps drop a download without a word. An iPhone's lacks the word Safari. */
const WEB_VIEW = /MicroMessenger|\bQQ\/|DingTalk|Weibo|FBA[NV]|Instagram|\bLine\/|; wv\)|(iPhone|iPad)(?!.*Safari)/;

export const saving = {
  /** What was last saved, as long as the board stays as it was. @type {Saved | null} */
  saved: null,
  /** Whether that is on the screen, to be copied. */
  isShown: false,
  hasCopiedLink: false,
};

const lane = new Lane();

/** @param {Partial<typeof saving>} chosen */
export function setSaving(chosen) {
  Object.assign(saving, chosen);
  changed();
}

/** @param {string} name @param {Blob} blob */
function handOver(name, blob, leftOut = { games: 0, others: 0 }) {
  setSaving({ saved: { name, blob, leftOut, game: board.game }, isShown: WEB_VIEW.test(navigator.userAgent) });
  if (saving.isShown) return;
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} svg @returns {Promise<Blob | null>} */
async function pictureOf(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const size = { width: SCALE * image.naturalWidth, height: SCALE * image.naturalHeight };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((finish) => canvas.toBlob(finish));
}

/** Saves the position on the board as a PNG image. @returns {Promise<void>} */
export function saveDiagram() {
  const fen = board.game.mode === "edit" ? board.game.sketch : (board.view?.fen ?? "");
  moveOn();
  return lane.run(async (signal) => {
    const picture = await pictureOf((await ask("diagram", { fen, notation: notation() }, { signal })).svg);
    if (picture) handOver("canju.png", picture);
  }, saveDiagram);
}

/** Saves every game of the file that could be read, with its marks. @returns {Promise<void>} */
export function savePgn() {
  const { name, games, remarks } = opened.file ?? { name: "", games: [], remarks: [] };
  moveOn();
  return lane.run(async (signal) => {
    const file = new Blob(games.map((game) => game.pgn ?? ""));
    const { pgn } = await ask("pgn", { metric: board.game.metric, notation: notation() }, { file, signal });
    const others = games.reduce((sum, game) => sum + (game.pgn ? game.problems.length : 0), remarks.length);
    const leftOut = { games: games.filter((game) => !game.pgn).length, others };
    handOver(`${name.replace(/\.[^.]*$/, "")}-canju.pgn`, new Blob([pgn], { type: "text/plain" }), leftOut);
  }, savePgn);
}

export async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    setSaving({ hasCopiedLink: true });
    setTimeout(() => setSaving({ hasCopiedLink: false }), 1500);
  } catch {
    // Browsers keep the clipboard from a page that is neither local nor encrypted.
    tell("copyByHand");
  }
}

follow(() => {
  if (saving.saved && saving.saved.game !== board.game && !saving.isShown) saving.saved = null;
});
