// An SDHC card on SPI0, with the faults that real ones have.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { crc16xmodem } from "crc";
import { onSpi } from "./pico.js";

const SELECT_PIN = 17;
const SECTOR = 512;

/** How long it takes to start, and to find a sector. Real cards vary widely. */
const START_NANOS = 20e6;
const ACCESS_NANOS = 250e3;

const READY = 0;
const IDLE = 1;
const ILLEGAL = 4;
const OUT_OF_RANGE = 0x40;

export class Card {
  /** How many of the next sectors arrive with a bit flipped. */
  spoiled = 0;
  /** Above this rate every sector does. */
  fastestHertz = Number.POSITIVE_INFINITY;
  refusesChecksums = false;

  /** @type {number | undefined} */
  #file;
  /** @type {"powered" | "idle" | "ready"} */
  #state = "powered";
  /** @type {number | undefined} */
  #readyAt;
  /** @type {number[]} */
  #command = [];
  /** The bytes to send, last first. @type {number[]} */
  #reply = [];
  /** @type {{sector: number, dueAt: number} | undefined} */
  #wanted;

  /** @param {string} path the image of a whole card */
  insert(path) {
    this.eject();
    this.#file = openSync(path, "r");
  }

  eject() {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
    this.#state = "powered";
    this.#command = [];
    this.#reply = [];
    this.#wanted = undefined;
  }

  /** @param {import("rp2040js").RP2040} chip */
  attach(chip) {
    onSpi(chip, 0, (byte, hertz) => {
      const isAddressed = this.#file !== undefined && !chip.gpio[SELECT_PIN].outputValue;
      const isTooFast = hertz > (this.#state === "ready" ? 25e6 : 400e3);
      return isAddressed && !isTooFast ? this.#exchange(byte, hertz, chip.clock.nanos) : 0xff;
    });
  }

  /** @param {number} byte @param {number} hertz @param {number} now @returns {number} */
  #exchange(byte, hertz, now) {
    if (this.#reply.length === 0 && this.#wanted && now >= this.#wanted.dueAt) {
      this.#reply = this.#sector(this.#wanted.sector, hertz).reverse();
      this.#wanted = undefined;
    }
    const sent = this.#reply.pop() ?? 0xff;
    if (this.#command.length > 0 || byte >> 6 === 1) this.#command.push(byte);
    if (this.#command.length === 6) {
      const command = Buffer.from(this.#command.splice(0));
      this.#wanted = undefined;
      this.#reply = [0xff, ...this.#answer(command[0] & 63, command.readUInt32BE(1), now)].reverse();
    }
    return sent;
  }

  /** @param {number} command @param {number} argument @param {number} now @returns {number[]} */
  #answer(command, argument, now) {
    if (command === 0) {
      this.#state = "idle";
      this.#readyAt = undefined;
    }
    if (this.#state === "powered") return [];
    if (command === 41) {
      this.#readyAt ??= now + START_NANOS;
      if (now >= this.#readyAt) this.#state = "ready";
    }
    const status = this.#state === "ready" ? READY : IDLE;
    if (command === 8) return [status, 0, 0, 1, argument & 0xff];
    if (command === 58) return [status, 0xc0, 0xff, 0x80, 0];
    if (command === 17 && status === READY && this.#file !== undefined) {
      if ((argument + 1) * SECTOR > fstatSync(this.#file).size) return [OUT_OF_RANGE];
      this.#wanted = { sector: argument, dueAt: now + ACCESS_NANOS };
      return [status];
    }
    const isKnown = [0, 41, 55].includes(command) || (command === 59 && !this.refusesChecksums);
    return [isKnown ? status : status | ILLEGAL];
  }

  /** A start token, the data and their checksum. @param {number} sector @param {number} hertz @returns {number[]} */
  #sector(sector, hertz) {
    const data = Buffer.alloc(SECTOR);
    if (this.#file !== undefined) readSync(this.#file, data, 0, SECTOR, sector * SECTOR);
    const checksum = this.refusesChecksums ? 0xffff : crc16xmodem(data);
    if (this.spoiled > 0 || hertz > this.fastestHertz) data[100] ^= 4;
    this.spoiled = Math.max(0, this.spoiled - 1);
    return [0xfe, ...data, checksum >> 8, checksum & 0xff];
  }
}
