// Draws the board, and reports clicks, taps and drags as squares.

import { FILES, isRed } from "../state/fen.js";
import { svg } from "./dom.js";

/** @import { Outcome } from "../messages.js" */
/** @import { Notation, Pieces } from "../types.js" */

/** @typedef {{ square: string, result?: Outcome, label: string }} Target A square that the selected piece can go to. */

/**
 * @typedef {object} Picture
 * @property {Pieces} pieces
 * @property {boolean} flipped
 * @property {boolean} letters
 * @property {Notation} notation
 * @property {string | null} selected
 * @property {string | undefined} last The last move.
 * @property {string[]} alarms The squares to point out.
 * @property {Target[]} targets
 */

const STEP = 100;
const MARGIN = 70;
const GLYPHS = Object.fromEntries([..."KABRNCPkabrncp"].map((key, i) => [key, "帥仕相俥傌炮兵將士象車馬砲卒"[i]]));
/** @type {Record<string, string>} */
const WESTERN = { B: "E", N: "H" };

/** @param {number} index */
const at = (index) => MARGIN + index * STEP;
/** @param {number[]} point */
const shift = ([x, y]) => `translate(${x}px, ${y}px)`;

/** @param {string} letter @param {boolean} letters */
export function drawPiece(letter, letters) {
  const capital = letter.toUpperCase();
  return svg(
    "g",
    { class: `piece ${isRed(letter) ? "red" : "black"}` },
    svg("circle", { class: "shadow", r: 44, cx: 1, cy: 4 }),
    svg("circle", { class: "disc", r: 43 }),
    svg("circle", { class: "ring", r: 36 }),
    letters
      ? svg("text", { class: "letter" }, WESTERN[capital] ?? capital)
      : svg("text", { class: "glyph", y: -2, lang: "zh" }, GLYPHS[letter]),
  );
}

function drawGrid() {
  let d = "";
  for (let row = 0; row < 10; row++) d += `M${at(0)} ${at(row)}H${at(8)}`;
  for (let column = 1; column < 8; column++) d += `M${at(column)} ${at(0)}V${at(4)}m0 ${STEP}V${at(9)}`;
  for (const top of [0, 7]) d += `M${at(3)} ${at(top)}l200 200m-200 0l200 -200`;
  const pawns = [0, 2, 4, 6, 8].flatMap((column) => [3, 6].map((row) => [column, row]));
  const cannons = [1, 7].flatMap((column) => [2, 7].map((row) => [column, row]));
  for (const [column, row] of [...pawns, ...cannons]) {
    for (const x of [-1, 1].filter((side) => column + side >= 0 && column + side <= 8)) {
      for (const y of [-1, 1]) d += `M${at(column) + 7 * x} ${at(row) + 22 * y}v${-15 * y}h${15 * x}`;
    }
  }
  const river = [..."楚河漢界"].map((glyph, i) =>
    svg("text", { class: "river", x: at([1.5, 2.5, 5.5, 6.5][i]), y: at(4.5), lang: "zh" }, glyph),
  );
  const frame = svg("rect", { class: "frame", x: at(0), y: at(0), width: 8 * STEP, height: 9 * STEP });
  return svg("g", {}, svg("path", { class: "grid", d }), frame, ...river);
}

export class Board {
  #root;
  #layer = svg("g");
  #hint = svg("g");
  /** @type {Map<string | null, SVGElement>} */
  #pieces = new Map();
  #flipped = false;
  /** @type {string | null} */
  #held = null;

  /**
   * @param {SVGSVGElement} root
   * @param {(square: string | null, how?: { dragged: boolean }) => string | null} choose hears of a click, and of both
   * ends of a drag. It gives the square whose piece has been picked up.
   */
  constructor(root, choose) {
    this.#root = root;
    root.append(drawGrid(), this.#layer, this.#hint);
    // A finger may be starting to scroll, so it counts only once it has made a tap.
    let touching = false;
    root.addEventListener("click", (event) => touching && choose(this.#squareUnder(event)));
    root.addEventListener("pointerdown", (event) => {
      touching = event.pointerType !== "mouse";
      if (touching || event.button !== 0) return;
      const square = this.#squareUnder(event);
      if (choose(square) !== square) return;
      this.#held = square;
      root.setPointerCapture(event.pointerId);
    });
    root.addEventListener("pointermove", (event) => {
      const piece = this.#pieces.get(this.#held);
      if (!piece) return;
      piece.style.transform = shift(this.#pointer(event));
      if (piece.nextSibling) this.#layer.append(piece);
    });
    root.addEventListener("pointerup", (event) => {
      const [from, to] = [this.#held, this.#squareUnder(event)];
      this.#held = null;
      const piece = this.#pieces.get(from);
      if (!from || !piece) return;
      piece.style.transform = shift(this.#centre(from));
      if (to !== from) choose(to, { dragged: true });
    });
  }

  /** @param {MouseEvent} event */
  #pointer({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#root.getScreenCTM()?.inverse());
    return [x, y];
  }

  /** @param {MouseEvent} event */
  #squareUnder(event) {
    const [column, row] = this.#pointer(event).map((value) => Math.round((value - MARGIN) / STEP));
    const [file, rank] = this.#flipped ? [8 - column, row] : [column, 9 - row];
    return FILES[file] && rank >= 0 && rank <= 9 ? FILES[file] + Math.abs(rank) : null;
  }

  /** @param {string} square */
  #centre(square) {
    const [file, rank] = [FILES.indexOf(square[0]), Number(square[1])];
    return this.#flipped ? [at(8 - file), at(rank)] : [at(file), at(9 - rank)];
  }

  /** @param {SVGElement} element @param {string} square */
  #place(element, square) {
    element.style.transform = shift(this.#centre(square));
    element.dataset.square = square;
    return element;
  }

  /** ICCS names files and ranks; the other notations count files from each player's right, and ranks from 1. @param {Notation} notation */
  #coordinates(notation) {
    /** @type {(x: number, y: number, text: string | number) => SVGElement} */
    const label = (x, y, text) => svg("text", { class: "coordinate", x, y }, String(text));
    const [top, bottom] = [16, at(9) + 55];
    const [red, black] = this.#flipped ? [top, bottom] : [bottom, top];
    const files = [...FILES].flatMap((file, i) => {
      const [x] = this.#centre(`${file}0`);
      if (notation === "iccs") return [label(x, bottom, file)];
      return [label(x, red, notation === "chinese" ? "九八七六五四三二一"[i] : 9 - i), label(x, black, i + 1)];
    });
    const rankLabel = (/** @type {number} */ rank) =>
      label(15, this.#centre(`a${rank}`)[1], rank + Number(notation !== "iccs"));
    return [...files, ...Array.from({ length: 10 }, (_, rank) => rankLabel(rank))];
  }

  /** @param {Target} target @param {boolean} occupied */
  #target({ square, result, label }, occupied) {
    const [x, y] = occupied ? [26, -26] : [0, 0];
    const disc = svg("circle", { cx: x, cy: y, r: result ? 27 : 16 });
    const target = svg("g", { class: `target ${result ?? ""}` }, disc, svg("text", { x, y }, label));
    return this.#place(target, square);
  }

  /** @param {Picture} picture */
  draw({ pieces, flipped, letters, notation, selected, last, alarms, targets }) {
    this.#flipped = flipped;
    this.#pieces = new Map();
    for (const [square, letter] of pieces) {
      const piece = this.#place(drawPiece(letter, letters), square);
      piece.classList.toggle("selected", square === selected);
      piece.classList.toggle("alarm", alarms.includes(square));
      this.#pieces.set(square, piece);
    }
    /** @type {(square: string, r: number) => SVGElement} */
    const trace = (square, r) => this.#place(svg("circle", { class: "trace", r }), square);
    this.#layer.replaceChildren(
      ...this.#coordinates(notation),
      ...(last ? [trace(last.slice(0, 2), 24), trace(last.slice(2), 53)] : []),
      ...this.#pieces.values(),
      ...targets.map((target) => this.#target(target, pieces.has(target.square))),
    );
  }

  /** Shows an arrow for a move, or none. @param {string} [move] */
  point(move) {
    this.#hint.replaceChildren();
    if (!move) return;
    const [[x, y], [toX, toY]] = [this.#centre(move.slice(0, 2)), this.#centre(move.slice(2))];
    const neck = Math.hypot(toX - x, toY - y) - 42;
    const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const d = `M40 -8H${neck}v-14l38 22l-38 22v-14H40z`;
    this.#hint.append(svg("path", { class: "arrow", d, transform: `translate(${x} ${y}) rotate(${angle})` }));
  }

  /** Slides the piece that has just been drawn at the end of a move. @param {string} move */
  slide(move) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const frames = [move.slice(0, 2), move.slice(2)].map((square) => ({ transform: shift(this.#centre(square)) }));
    this.#pieces.get(move.slice(2))?.animate(frames, { duration: 160, easing: "ease-out" });
  }
}
