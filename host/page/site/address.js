// The page's address, which holds the game and the mode. So a link, a reload and Back all bring them back.

import { state, USUAL_LIMIT } from "./state.js";

/** @import { State } from "./state.js" */
/** @import { Drill, Mode } from "./types.js" */

/** @type {Mode[]} */
const MODES = ["analyse", "play", "edit", "learn", "file", "tables"];

function query() {
  const { view, editor, mode, drill } = state;
  const parts = {
    fen: (editor?.fen ?? view?.start)?.replaceAll(" ", "_"),
    moves: !editor && view?.played.map((move) => move.iccs).join(","),
    mode: mode !== "analyse" && mode,
    side: mode === "play" && state.human,
    exercise: drill && [drill.material, drill.task, drill.level, drill.seed].join(","),
    game: mode === "file" && state.gameNumber > 0 && String(state.gameNumber + 1),
    metric: state.metric !== "dtm" && state.metric,
    limit: state.limit !== USUAL_LIMIT && String(state.limit),
  };
  const given = Object.entries(parts).filter(([, value]) => value);
  return `?${given.map(([name, value]) => `${name}=${value}`).join("&")}`;
}

/** Puts the state in the address: as a new step for Back, or in the place of the present one. @param {"push" | "replace"} how */
export function writeAddress(how) {
  const isNew = how === "push" && query() !== location.search;
  try {
    history[isNew ? "pushState" : "replaceState"]({ game: state.game }, "", query());
  } catch {
    // Some browsers refuse a great many changes in a short time. The next one catches up.
  }
}

/** @param {string | null} text @returns {Drill | null} */
function readDrill(text) {
  const [, material, task, level, seed] = text?.match(/^(K[A-Z]+),(win|draw),([123]),(\d{1,9})$/) ?? [];
  return material
    ? { material, task: task === "win" ? "win" : "draw", level: Number(level), seed: Number(seed) }
    : null;
}

/** @returns {{ text: string | null, changed: Pick<State, "mode"> & Partial<State> }} The game, and all else. */
export function readAddress() {
  const address = new URLSearchParams(location.search);
  const fen = address.get("fen");
  const moves = address.get("moves")?.replaceAll(",", " ");
  const mode = MODES.find((known) => known === address.get("mode")) ?? "analyse";
  const human = address.get("side") === "black" ? "black" : "red";
  return {
    text: fen && moves ? `${fen.replaceAll("_", " ")} moves ${moves}` : fen,
    changed: {
      mode,
      human,
      flipped: mode === "play" ? human === "black" : state.flipped,
      drill: mode === "play" ? readDrill(address.get("exercise")) : null,
      gameNumber: Math.max(0, Number.parseInt(address.get("game") ?? "", 10) - 1 || 0),
      metric: address.get("metric") === "dtc" ? "dtc" : "dtm",
      limit: Number(address.get("limit")?.match(/^\d{1,4}$/)?.[0] ?? USUAL_LIMIT),
    },
  };
}
