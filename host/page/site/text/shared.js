// What the two languages work out in the same way.

/** @import { Missing, Side } from "../messages.js" */

/** A material of more pieces is named by their number. */
const MOST_NAMED = 14;

/** @param {string} letter @returns {Side} */
export const sideOf = (letter) => (letter < "a" ? "red" : "black");

/** @param {string} material */
export const isCrowded = (material) => material.length > MOST_NAMED;

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(4, Math.max(1, Math.floor(Math.log10(bytes) / 3)));
  return `${Number((bytes / 1000 ** power).toPrecision(2))} ${" kMGT"[power]}B`;
}

/** A time in its largest unit: its number, and the unit's place from seconds to days. @param {number} seconds */
export function roughly(seconds) {
  const units = [1, 60, 3600, 86400];
  const place = Math.max(
    0,
    units.findLastIndex((unit) => seconds >= 1.5 * unit),
  );
  return [Math.max(1, Math.round(seconds / units[place])), place];
}

/** A square's file as a side counts them, from its right, and its rank from 1. @param {string} square @param {Side} side */
export function counted(square, side) {
  const column = square.charCodeAt(0) - "a".charCodeAt(0);
  return { file: side === "red" ? 9 - column : column + 1, rank: Number(square[1]) + 1 };
}

/** The smaller tables that are lacking, if the material's own is there. @param {Missing} missing */
export function lackingUnder({ material, jobs }) {
  return jobs.some((job) => job.material === material) ? [] : jobs.map((job) => job.material);
}
