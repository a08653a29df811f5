// A stand-in for the RP2040's boot ROM, which rp2040js does not come with. The firmware asks it only
// to copy and to fill memory, and to count bits, for which a Cortex-M0+ has no instructions.

import { FLASH_START, RAM_START } from "./image.js";

/** @typedef {import("rp2040js").RP2040} RP2040 */

const LOOK_UP = 0x100;
const COPY = 0x104;
const FILL = 0x108;
const LEADING_ZEROS = 0x10c;
const TRAILING_ZEROS = 0x110;
const ONES = 0x114;

const USB_RAM_START = 0x50100000;
const USB_REGISTERS = 0x50110000;

/** Every address of the ROM is below this. */
export const ROM_END = 0x4000;

/** @type {Record<string, number>} */
const ROUTINES = { MC: COPY, C4: COPY, MS: FILL, S4: FILL, L3: LEADING_ZEROS, T3: TRAILING_ZEROS, P3: ONES };

/** The ROM's words: where the look-up routine is, and a `bx lr` for each routine. @returns {Uint32Array} */
export function romWords() {
  const halves = new Uint16Array(ROM_END / 2);
  halves[0x18 / 2] = LOOK_UP | 1;
  for (const address of [LOOK_UP, ...Object.values(ROUTINES)]) halves[address / 2] = 0x4770;
  return new Uint32Array(halves.buffer);
}

/** @param {RP2040} chip @param {number} address @param {number} length @returns {Uint8Array} */
function bytesAt(chip, address, length) {
  /** @type {[number, Uint8Array][]} */
  const memories = [
    [RAM_START, chip.sram],
    [FLASH_START, chip.flash],
    [USB_RAM_START, chip.usbDPRAM],
  ];
  for (const [start, bytes] of memories) {
    if (address >= start && address + length <= start + bytes.length) {
      return bytes.subarray(address - start, address - start + length);
    }
  }
  // Rust gives an empty slice any address.
  if (length === 0) return new Uint8Array();
  throw new Error(`the firmware copies or fills 0x${address.toString(16)}, which is not memory`);
}

/**
 * Does the work of the routine that the processor has reached.
 * @param {RP2040} chip
 * @returns {number} the cycles that are charged for it: an estimate; for memory, by words or else by bytes
 */
export function runRoutine(chip) {
  const registers = chip.core.registers;
  const [first, second, length] = registers;
  switch (chip.core.PC & ~1) {
    case LOOK_UP: {
      const code = String.fromCharCode(second & 0xff, (second >> 8) & 0xff);
      if (!(code in ROUTINES)) throw new Error(`the firmware wants the ROM's routine ${code}, which is not modelled`);
      registers[0] = ROUTINES[code] | 1;
      return 100;
    }
    case COPY:
      bytesAt(chip, first, length).set(bytesAt(chip, second, length));
      return 30 + length * ((first ^ second) & 3 ? 5 : 1);
    case FILL:
      // The HAL clears the USB controller's registers this way, as they already are.
      if (first !== USB_REGISTERS) bytesAt(chip, first, length).fill(second);
      return 30 + length;
    case LEADING_ZEROS:
      registers[0] = Math.clz32(first);
      return 20;
    case TRAILING_ZEROS:
      registers[0] = 32 - Math.clz32(~first & (first - 1));
      return 20;
    case ONES:
      registers[0] = first.toString(2).replaceAll("0", "").length;
      return 20;
    default:
      throw new Error(`the firmware has jumped to 0x${chip.core.PC.toString(16)}`);
  }
}
