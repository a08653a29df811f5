// The reference board's switches and lights, wired as docs/electronic-board.md says.

import { onSpi } from "./pico.js";

/** @typedef {import("rp2040js").RP2040} RP2040 */

const ADDRESS_PINS = [2, 3, 4, 5];
const FIRST_FILE_PIN = 6;
const LIGHTS_BUS = 1;
const LIGHTS_PINS = [26, 27];
const SPI_FUNCTION = 1;
const FILES = "abcdefghi";

export class Switches {
  /** The names of the squares that have a piece. @type {Set<string>} */
  #closed = new Set();
  #update = () => {};

  /** @param {RP2040} chip */
  attach(chip) {
    this.#update = () => {
      const rank = ADDRESS_PINS.reduce((sum, pin, bit) => sum + (Number(chip.gpio[pin].outputValue) << bit), 0);
      [...FILES].forEach((file, number) => {
        chip.gpio[FIRST_FILE_PIN + number].setInputValue(!this.#closed.has(file + rank));
      });
    };
    for (const pin of ADDRESS_PINS) chip.gpio[pin].addListener(this.#update);
    this.#update();
  }

  /** @param {string} square @returns {boolean} */
  isClosed(square) {
    return this.#closed.has(square);
  }

  /** @param {string} square @param {boolean} isClosed */
  set(square, isClosed) {
    if (!/^[a-i][0-9]$/.test(square)) throw new Error("a square is written a0 to i9");
    if (isClosed) this.#closed.add(square);
    else this.#closed.delete(square);
    this.#update();
  }

  /** Puts on just the pieces of a FEN. @param {string} fen */
  setUp(fen) {
    const board = fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(Number(count)));
    if (!/^([a-z.]{9}\/){9}[a-z.]{9}$/i.test(board)) throw new Error("that is not a FEN");
    board.split("/").forEach((letters, row) => {
      for (let file = 0; file < FILES.length; file++) this.set(FILES[file] + (9 - row), letters[file] !== ".");
    });
  }
}

/** A chain of APA102 lights that winds along the ranks. */
export class Lights {
  /** The colour of each square that is lit, as six hexadecimal digits. @type {Map<string, string>} */
  lit = new Map();
  /** @type {number[]} */
  #frame = [];
  #next = 0;

  /** @param {RP2040} chip */
  attach(chip) {
    onSpi(chip, LIGHTS_BUS, (byte) => {
      if (LIGHTS_PINS.every((pin) => chip.gpio[pin].functionSelect === SPI_FUNCTION)) this.#take(byte);
      return 0;
    });
  }

  /** A light's four bytes start with three ones. Zeros between them start the chain again. @param {number} byte */
  #take(byte) {
    if (this.#frame.length === 0 && byte >> 5 !== 7) {
      this.#next = 0;
    } else if (this.#frame.push(byte) === 4) {
      const [head, blue, green, red] = this.#frame.splice(0);
      const rank = Math.floor(this.#next / 9);
      const place = this.#next++ % 9;
      const square = FILES[rank % 2 === 0 ? place : 8 - place] + rank;
      if (head & 31 && red | green | blue) this.lit.set(square, Buffer.from([red, green, blue]).toString("hex"));
      else this.lit.delete(square);
    }
  }
}
