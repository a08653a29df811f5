// An SD card on SPI0, which holds its host to the specification and has the faults that real ones have.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { crc16xmodem } from "crc";
import { onSpi } from "./pico.js";

const SELECT_PIN = 17;
const SECTOR = 512;

/** The clocks that it needs after it gets power, while it is not selected. */
const WAKING_CLOCKS = 74;

/**
 * How long a card takes. The slow one is close to the specification's limits.
 * `reply` is the bytes before a reply, and the rest are nanoseconds: to start, to find its first sector and later
 * ones, and for which it is busy after a command that has no data.
 */
const USUAL = { reply: 1, start: 20e6, firstAccess: 250e3, access: 250e3, busy: 0 };
const SLOW = { reply: 8, start: 900e6, firstAccess: 99e6, access: 2e6, busy: 400e3 };

/** The bits of a reply's first byte. */
const READY = 0;
const IDLE = 1;
const ILLEGAL = 4;
const BAD_CHECKSUM = 8;
const MISALIGNED = 0x20;
const OUT_OF_RANGE = 0x40;

/** The last byte of a command. @param {Buffer} bytes the other five @returns {number} */
function commandChecksum(bytes) {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x80 ? 0x12 : 0)) & 0xff;
  }
  return crc | 1;
}

export class Card {
  /** SDHC is addressed by the sector and the others by the byte. Version 1 does not know CMD8. */
  kind = /** @type {"sdhc" | "sdsc" | "version-1"} */ ("sdhc");
  isSlow = false;
  /** How many of the next sectors arrive with a bit flipped. */
  spoiled = 0;
  /** Above this rate every sector does. */
  fastestHertz = Number.POSITIVE_INFINITY;
  refusesChecksums = false;

  /** @type {number | undefined} */
  #file;
  /** @type {"powered" | "idle" | "ready"} */
  #state = "powered";
  #wakingClocks = 0;
  /** @type {number | undefined} */
  #readyAt;
  #busyUntil = 0;
  #checksCommands = false;
  #lastCommand = 0;
  #hasRead = false;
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
    this.#wakingClocks = 0;
    this.#busyUntil = 0;
    this.#hasRead = false;
    this.#command = [];
    this.#reply = [];
    this.#wanted = undefined;
  }

  /** @param {import("rp2040js").RP2040} chip */
  attach(chip) {
    const select = chip.gpio[SELECT_PIN];
    select.addListener(() => select.outputValue && this.#deselect());
    onSpi(chip, 0, (byte, hertz) => {
      if (this.#file === undefined || hertz > (this.#state === "ready" ? 25e6 : 400e3)) return 0xff;
      if (select.outputValue && byte === 0xff) this.#wakingClocks += 8;
      const listens = !select.outputValue && this.#wakingClocks >= WAKING_CLOCKS;
      return listens ? this.#exchange(byte, hertz, chip.clock.nanos) : 0xff;
    });
  }

  get #pace() {
    return this.isSlow ? SLOW : USUAL;
  }

  #deselect() {
    const isMidway = this.#command.length > 0 || this.#reply.length > 0 || this.#wanted;
    if (isMidway && this.#state !== "powered") {
      throw new Error("the card's chip select rose between a command and the end of its reply");
    }
    this.#command = [];
  }

  /** @param {number} byte @param {number} hertz @param {number} now @returns {number} */
  #exchange(byte, hertz, now) {
    if (this.#reply.length === 0) {
      // A busy card holds its output low, and hears nothing.
      if (now < this.#busyUntil) return 0;
      if (this.#wanted && now >= this.#wanted.dueAt) {
        this.#reply = this.#sector(this.#wanted.sector, hertz).reverse();
        this.#wanted = undefined;
      }
    }
    const sent = this.#reply.pop() ?? 0xff;
    if (this.#command.length > 0 || byte >> 6 === 1) this.#command.push(byte);
    if (this.#command.length === 6) {
      this.#wanted = undefined;
      const answer = this.#answer(Buffer.from(this.#command.splice(0)), now);
      const pause = Array(answer.length > 0 ? this.#pace.reply : 0).fill(0xff);
      this.#reply = [...pause, ...answer].reverse();
      const isBusy = this.isSlow && this.#lastCommand !== 0 && !this.#wanted;
      this.#busyUntil = isBusy ? now + (this.#reply.length * 9.5e9) / hertz + this.#pace.busy : 0;
    }
    return sent;
  }

  /** @param {Buffer} frame a whole command @param {number} now @returns {number[]} */
  #answer(frame, now) {
    const [command, argument] = [frame[0] & 63, frame.readUInt32BE(1)];
    const isSound = frame[5] === commandChecksum(frame.subarray(0, 5));
    const isApplication = this.#lastCommand === 55;
    this.#lastCommand = command;
    if (command === 0 && isSound) {
      this.#state = "idle";
      this.#readyAt = undefined;
      this.#checksCommands = false;
    }
    if (this.#state === "powered") return [];
    const status = () => (this.#state === "ready" ? READY : IDLE);
    if (!isSound && (this.#checksCommands || command === 8)) return [status() | BAD_CHECKSUM];
    if (command === 41 && isApplication) {
      // An SDHC card never starts for a host that does not say that it knows such cards.
      if (this.kind !== "sdhc" || argument & 0x40000000) this.#readyAt ??= now + this.#pace.start;
      if (now >= (this.#readyAt ?? Number.POSITIVE_INFINITY)) this.#state = "ready";
      return [status()];
    }
    if (command === 8 && this.kind !== "version-1") return [status(), 0, 0, 1, argument & 0xff];
    if (command === 58) {
      const capacity = this.kind === "sdhc" ? 0xc0 : 0x80;
      return [status(), status() === READY ? capacity : 0, 0xff, 0x80, 0];
    }
    if (command === 59 && !this.refusesChecksums) {
      this.#checksCommands = argument % 2 === 1;
      return [status()];
    }
    if (command === 17 && status() === READY) return [this.#seek(argument, now)];
    return [command === 0 || command === 55 ? status() : status() | ILLEGAL];
  }

  /** Starts to look for a sector. @param {number} address @param {number} now @returns {number} the reply */
  #seek(address, now) {
    const sector = this.kind === "sdhc" ? address : address / SECTOR;
    if (!Number.isInteger(sector)) return MISALIGNED;
    if (this.#file === undefined || (sector + 1) * SECTOR > fstatSync(this.#file).size) return OUT_OF_RANGE;
    this.#wanted = { sector, dueAt: now + (this.#hasRead ? this.#pace.access : this.#pace.firstAccess) };
    this.#hasRead = true;
    return READY;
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
