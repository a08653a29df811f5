// The page's address, which holds the game and the mode. So a link, a reload and Back all bring them back.

import { readSketch, writeFen } from "./fen.js";

/** @import { Drill, Game, Mode } from "../types.js" */

export const USUAL_LIMIT = 120;

/** @type {Mode[]} */
const MODES = ["analyse", "play", "edit", "learn", "file", "tables"];

/** @param {Game} game */
function query({ mode, start, moves, cursor, sketch, human, drill, number, metric, limit }) {
  const isSketch = mode === "edit";
  const parts = {
    fen: (isSketch ? sketch : start).replaceAll(" ", "_"),
    moves:
      !isSketch &&
      moves
        .slice(0, cursor)
        .map((move) => move.iccs)
        .join(","),
    mode: mode !== "analyse" && mode,
    side: !isSketch && human,
    exercise: !isSketch && drill && [drill.material, drill.task, drill.level, drill.seed].join(","),
    game: mode === "file" && number > 0 && String(number + 1),
    metric: metric !== "dtm" && metric,
    limit: limit !== USUAL_LIMIT && String(limit),
  };
  const given = Object.entries(parts).filter(([, value]) => value);
  return `?${given.map(([name, value]) => `${name}=${value}`).join("&")}`;
}

/** Puts a game in the address: as a new step for Back, or in the place of the present one. @param {Game} game @param {"push" | "replace"} how */
export function writeAddress(game, how) {
  const isNew = how === "push" && query(game) !== location.search;
  try {
    history[isNew ? "pushState" : "replaceState"]({ game: game.moves }, "", query(game));
  } catch {
    // Some browsers refuse a great many changes in a short time. The next one catches up.
  }
}

/** @param {string | null} text @returns {Drill | null} */
function readDrill(text) {
  const [, material, task, level, seed] = text?.match(/^(K[A-Z]+),(win|draw),([123]),(\d{1,9})$/) ?? [];
  if (!material) return null;
  return { material, task: task === "win" ? "win" : "draw", level: Number(level), seed: Number(seed) };
}

/** What the part of an address from its `?` on says. Its `start` is empty if it names no position. @param {string} search */
export function readAddress(search) {
  const address = new URLSearchParams(search);
  const fen = address.get("fen")?.replaceAll("_", " ") ?? "";
  const moves = address.get("moves")?.replaceAll(",", " ");
  const mode = MODES.find((known) => known === address.get("mode")) ?? "analyse";
  const side = address.get("side") ?? (mode === "play" ? "red" : null);
  return /** @satisfies {Partial<Game>} */ ({
    start: fen && moves ? `${fen} moves ${moves}` : fen,
    sketch: fen && writeFen(readSketch(fen)),
    mode,
    human: side === null ? null : side === "black" ? "black" : "red",
    drill: side === null ? null : readDrill(address.get("exercise")),
    number: Math.max(0, Number.parseInt(address.get("game") ?? "", 10) - 1 || 0),
    metric: address.get("metric") === "dtc" ? "dtc" : "dtm",
    limit: Number(address.get("limit")?.match(/^\d{1,4}$/)?.[0] ?? USUAL_LIMIT),
  });
}

/** The part from the `?` on, if a text is a link as this page writes them, from whatever host. @param {string} text */
export function searchOfLink(text) {
  const search = text.match(/\?[^#\s]*/)?.[0] ?? "";
  const names = [...new URLSearchParams(search).keys()];
  const isOwn =
    names.includes("fen") && names.some((name) => /^(mode|metric|limit|side|exercise|moves|lang)$/.test(name));
  return isOwn || names.join() === "fen" ? search : null;
}
