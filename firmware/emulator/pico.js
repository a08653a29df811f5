// A Pico at 125 MHz: its chip, which is made anew at each restart, and the clock that runs it.

import { RP2040 } from "rp2040js";
import { FLASH_START, PACK_OFFSET } from "./image.js";
import { ROM_END, romWords, runRoutine } from "./rom.js";

const NANOS_PER_CYCLE = 8;
const HARD_FAULT = 3;

/** What rp2040js's clock has beyond its declared type. @typedef {import("rp2040js").Simulator["clock"]} Clock */

/** Something wired to the Pico. @typedef {{attach(chip: RP2040): void}} Part */

/**
 * Puts a device on an SPI bus. A byte takes its eight clocks and the gap that the chip leaves after it.
 * @param {RP2040} chip
 * @param {number} number which bus
 * @param {(byte: number, hertz: number) => number} exchange
 */
export function onSpi(chip, number, exchange) {
  const bus = chip.spi[number];
  let reply = 0;
  const done = chip.clock.createAlarm(() => bus.completeTransmit(reply));
  bus.onTransmit = (byte) => {
    reply = exchange(byte, bus.clockFrequency);
    done.schedule(9.5e9 / bus.clockFrequency);
  };
}

export class Pico {
  /** The nanoseconds before the last restart. */
  #earlier = 0;
  #wantsRestart = false;
  #threadDepth = 0;
  #deepestThread = 0;
  #deepestHandler = 0;

  /** @param {import("./image.js").Image} image @param {Uint8Array} pack for its flash @param {Part[]} parts */
  constructor(image, pack, parts) {
    this.image = image;
    this.pack = pack;
    this.parts = parts;
    this.chip = this.#boot();
  }

  /** @returns {RP2040} */
  #boot() {
    const chip = new RP2040();
    const ignore = () => {};
    // The only error that it reports is an unaligned read, at which the real chip faults.
    chip.logger = { debug: ignore, info: ignore, warn: ignore, error: () => this.fault() };
    chip.onBreak = () => this.fault();
    chip.loadBootrom(romWords());
    chip.flash.set(this.image.bytes);
    chip.flash.set(this.pack, PACK_OFFSET);
    // As the boot ROM leaves them for the boot loader.
    chip.core.PC = FLASH_START;
    chip.core.SP = 0x20041f00;

    const restart = () => {
      this.#wantsRestart = true;
    };
    const WATCHDOG = 0x40058;
    const watchdog = chip.peripherals[WATCHDOG];
    const onWatchdogTrigger = () => {
      // Left on, it would go off again and again in no time.
      const CONTROL = 0;
      watchdog.writeUint32(CONTROL, 0);
      restart();
    };
    Object.assign(watchdog, { onWatchdogTrigger });
    const RESET_CONTROL = 0xd0c;
    const RESET_REQUEST = 0x05fa0004;
    const write = chip.ppb.writeUint32.bind(chip.ppb);
    chip.ppb.writeUint32 = (offset, value) =>
      offset === RESET_CONTROL && (value & 0xffff0004) === RESET_REQUEST ? restart() : write(offset, value);

    for (const part of this.parts) part.attach(chip);
    return chip;
  }

  /** RAM keeps its bytes, as on the real chip. */
  #restart() {
    const ram = this.chip.sram;
    this.#earlier = this.nanos;
    this.#wantsRestart = false;
    this.chip = this.#boot();
    this.chip.sram.set(ram);
  }

  /** The emulated time since power came on. @returns {number} */
  get nanos() {
    return this.#earlier + this.chip.clock.nanos;
  }

  /** The most stack that would be in use if the deepest interrupt came at the deepest call. @returns {number} */
  get stack() {
    return this.#deepestThread + this.#deepestHandler;
  }

  /** Raises a hard fault. */
  fault() {
    this.chip.core.waiting = false;
    this.chip.core.exceptionEntry(HARD_FAULT);
  }

  /** Sends a main program that is idle into an endless loop. Interrupts go on. */
  hang() {
    const SPARE_RAM = 0x20041000;
    const WAIT_AND_LOOP = 0xe7fdbf30;
    this.chip.writeUint32(SPARE_RAM, WAIT_AND_LOOP);
    this.chip.core.PC = SPARE_RAM;
  }

  /**
   * @param {() => boolean} isDone is asked every few microseconds
   * @param {number} milliseconds the longest to run, in emulated time
   * @returns {boolean} whether it is done
   */
  runUntil(isDone, milliseconds) {
    const end = this.nanos + milliseconds * 1e6;
    while (!isDone()) {
      if (this.nanos >= end) return false;
      this.#runBriefly();
      if (this.#wantsRestart) this.#restart();
    }
    return true;
  }

  /** @param {number} milliseconds */
  runFor(milliseconds) {
    this.runUntil(() => false, milliseconds);
  }

  #runBriefly() {
    const chip = this.chip;
    const core = chip.core;
    const clock = /** @type {Clock} */ (chip.clock);
    if (core.waiting && !core.checkForInterrupts()) {
      clock.tick(Math.min(clock.nanosToNextAlarm, 1e5) || 1);
      return;
    }
    core.waiting = false;
    const top = this.image.bytes.readUInt32LE(0x100);
    for (let step = 0; step < 200 && !core.waiting; step++) {
      const cycles = core.PC < ROM_END ? runRoutine(chip) : 0;
      clock.tick(NANOS_PER_CYCLE * (cycles + core.executeInstruction()));
      const depth = top - core.SP;
      if (core.IPSR === 0) {
        this.#threadDepth = depth;
        if (depth > this.#deepestThread) this.#deepestThread = depth;
      } else if (depth - this.#threadDepth > this.#deepestHandler) {
        this.#deepestHandler = depth - this.#threadDepth;
      }
    }
  }
}
