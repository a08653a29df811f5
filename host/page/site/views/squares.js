// The board for keyboards and screen readers: a grid of buttons that lies over the drawing.

import { FILES } from "../state/fen.js";
import { button, html } from "./dom.js";

/** Each key's step, in rows and columns. @type {Record<string, [number, number]>} */
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -9],
  End: [0, 9],
};

/** @param {number} value @param {number} most */
const within = (value, most) => Math.min(Math.max(value, 0), most);

export class Squares {
  /** By row from the top, and then by column. @type {HTMLButtonElement[][]} */
  #buttons;
  /** The one button that Tab stops at. */
  #place = { row: 8, column: 4 };

  /**
   * @param {HTMLElement} root
   * @param {(square: string) => void} choose hears of Enter and Space.
   * @param {(square: string, key: string) => boolean} press hears of other keys, and says whether it used one.
   */
  constructor(root, choose, press) {
    this.#buttons = Array.from({ length: 10 }, (_, row) =>
      Array.from({ length: 9 }, (_, column) => {
        const square = button({ click: () => choose(square.value), focus: () => this.#moveTo(row, column) });
        return square;
      }),
    );
    const cell = (/** @type {HTMLElement} */ square) => html("div", { role: "gridcell" }, square);
    root.append(...this.#buttons.map((row) => html("div", { role: "row" }, ...row.map(cell))));
    this.#moveTo(this.#place.row, this.#place.column);
    root.addEventListener("keydown", (event) => {
      const { row, column } = this.#place;
      const step = STEPS[event.key];
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (step) this.#buttons[within(row + step[0], 9)][within(column + step[1], 8)].focus();
      else if (!press(this.#buttons[row][column].value, event.key)) return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  /** @param {number} row @param {number} column */
  #moveTo(row, column) {
    this.#place = { row, column };
    for (const square of this.#buttons.flat()) square.tabIndex = square === this.#buttons[row][column] ? 0 : -1;
  }

  /** @param {boolean} flipped @param {(square: string) => string} describe */
  label(flipped, describe) {
    for (const [row, squares] of this.#buttons.entries()) {
      for (const [column, square] of squares.entries()) {
        square.value = flipped ? FILES[8 - column] + row : FILES[column] + (9 - row);
        square.setAttribute("aria-label", describe(square.value));
      }
    }
  }
}
