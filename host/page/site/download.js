// Saving files from the page.

import { backend } from "./backend.js";
import { html } from "./dom.js";
import { fail } from "./game.js";
import { notation, state } from "./state.js";

/** A diagram has so many pixels for each of the drawing's, so that it prints sharply. */
const SCALE = 3;

/** @param {string} name @param {Blob} blob */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves the position on the board as a PNG image. */
export async function saveDiagram() {
  const fen = (state.editor ?? state.view)?.fen ?? "";
  const reply = await backend.ask("diagram", { fen, notation: notation() });
  if ("error" in reply) return fail(reply, saveDiagram);
  const image = html("img", { src: URL.createObjectURL(new Blob([reply.svg], { type: "image/svg+xml" })) });
  await image.decode();
  const canvas = html("canvas", { width: SCALE * image.naturalWidth, height: SCALE * image.naturalHeight });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((blob) => blob && download("canju.png", blob));
}
