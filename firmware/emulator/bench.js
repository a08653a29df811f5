// The Pico with all that is wired to it, and the controls that reach past the firmware.

import { Lights, Switches } from "./board.js";
import { Card } from "./card.js";
import { Pico } from "./pico.js";

/** The emulated milliseconds after which a silent firmware is given up. */
const PATIENCE = 60_000;

/** @param {string} text @returns {number} */
function count(text) {
  if (!/^\d+$/.test(text)) throw new Error("that control takes a whole number");
  return Number(text);
}

export class Bench {
  card = new Card();
  switches = new Switches();
  lights = new Lights();

  /** @param {import("./image.js").Image} image @param {Uint8Array} pack @param {import("./port.js").Port} port */
  constructor(image, pack, port) {
    this.port = port;
    this.pico = new Pico(image, pack, [this.card, this.switches, this.lights, port]);
  }

  /** Runs until so many more lines have come. @param {number} lines */
  awaitLines(lines) {
    const wanted = this.port.replies + lines;
    const isDone = () => this.port.replies >= wanted && !this.port.isSending;
    if (!this.pico.runUntil(isDone, PATIENCE)) throw new Error("the firmware does not answer");
  }

  /** Sends lines with no pause between them, and waits for their replies. @param {string[]} lines */
  ask(lines) {
    this.port.send(lines.map((line) => `${line}\n`).join(""));
    this.awaitLines(lines.filter((line) => /[^ \t]/.test(line)).length);
  }

  #untilIdle() {
    this.pico.runUntil(() => this.pico.chip.core.waiting, PATIENCE);
  }

  /** Runs until the switches have been read, and all that follows from them is done. */
  #settle() {
    this.pico.runFor(50);
    // Each tick wakes the processor, so one sleep does not show that the lights have been set.
    for (let sleeps = 0; sleeps < 8; sleeps++) {
      this.#untilIdle();
      this.pico.runFor(1);
    }
  }

  /** The contact chatters for 12 ms first. @param {string} square @param {boolean} isClosed */
  #switch(square, isClosed) {
    for (let bounce = 0; bounce <= 8; bounce++) {
      this.switches.set(square, bounce % 2 === 0 ? isClosed : !isClosed);
      this.pico.runFor(1.5);
    }
    this.#settle();
  }

  /** Sets RTT to wait for a reader, as a debugger does, and leaves it so. */
  #blockLog() {
    const { buffer } = this.pico.chip.sram;
    const ram = Buffer.from(buffer);
    const at = ram.indexOf("SEGGER RTT");
    if (at < 0) throw new Error("the firmware has no RTT");
    const FLAGS = 44;
    ram.writeUInt32LE(2, at + FLAGS);
  }

  /** docs/firmware.md lists the controls. @type {Record<string, (argument: string) => unknown>} */
  #controls = {
    setup: (fen) => {
      this.switches.setUp(fen);
      this.#settle();
    },
    lift: (square) => this.#switch(square, false),
    place: (square) => this.#switch(square, true),
    flicker: (square) => {
      this.switches.set(square, !this.switches.isClosed(square));
      this.pico.runFor(15);
      this.switches.set(square, !this.switches.isClosed(square));
      this.#settle();
    },
    lights: () => {
      this.#settle();
      return [...this.lights.lit].map((light) => light.join(":")).sort();
    },
    eject: () => this.card.eject(),
    insert: (path) => this.card.insert(path),
    spoil: (sectors) => {
      this.card.spoiled = count(sectors);
    },
    "slow-wires": (hertz) => {
      this.card.fastestHertz = count(hertz);
    },
    "no-checksums": () => {
      this.card.refusesChecksums = true;
    },
    kind: (kind) => {
      if (kind !== "sdhc" && kind !== "sdsc" && kind !== "version-1") throw new Error(`${kind} is no kind of card`);
      this.card.kind = kind;
    },
    "slow-card": () => {
      this.card.isSlow = true;
    },
    burst: (lines) => this.ask(lines.split("|")),
    fault: () => {
      this.#untilIdle();
      this.pico.fault();
      this.awaitLines(1);
    },
    hang: () => {
      this.#untilIdle();
      this.pico.hang();
      this.awaitLines(1);
    },
    "block-log": () => this.#blockLog(),
    measure: () => {
      const { bytes, staticRam } = this.pico.image;
      const microseconds = Math.round(this.port.delay / 1000);
      return [
        "microseconds",
        microseconds,
        "flash",
        bytes.length,
        "static",
        staticRam ?? "-",
        "stack",
        this.pico.stack,
      ];
    },
  };

  /** Carries out a line such as `!lift b2`. @param {string} line @returns {string} its reply */
  control(line) {
    const [name, ...words] = line.slice(1).trim().split(" ");
    if (!Object.hasOwn(this.#controls, name)) {
      throw new Error(`${line} is not a control (${Object.keys(this.#controls).join(" ")})`);
    }
    const said = this.#controls[name](words.join(" "));
    return [`!${name}`, ...(Array.isArray(said) ? said : [])].join(" ");
  }
}
