// A firmware file, as the bytes that it puts in flash.

import { crc32mpeg2 } from "crc";

export const FLASH_START = 0x10000000;
export const RAM_START = 0x20000000;

/** Where a pack starts in flash, and so the most that the firmware can take. */
export const PACK_OFFSET = 0x20000;

/**
 * @typedef {object} Image
 * @property {Buffer} bytes what goes at the start of flash
 * @property {number | undefined} staticRam the bytes of RAM that it takes beside the stack; a UF2 does not say
 */

/** @typedef {{address: number, bytes: Buffer}} Piece */

/** @param {Buffer} file @returns {{pieces: Piece[], staticRam: number}} */
function readElf(file) {
  const LOADED = 1;
  const pieces = [];
  let staticRam = 0;
  for (let number = 0; number < file.readUInt16LE(44); number++) {
    const at = file.readUInt32LE(28) + number * file.readUInt16LE(42);
    const [kind, offset, virtual, address, length, size] = [0, 4, 8, 12, 16, 20].map((i) => file.readUInt32LE(at + i));
    if (kind !== LOADED) continue;
    if (virtual >= RAM_START) staticRam = Math.max(staticRam, virtual + size - RAM_START);
    if (length > 0) pieces.push({ address, bytes: file.subarray(offset, offset + length) });
  }
  return { pieces, staticRam };
}

/** @param {Buffer} file @returns {{pieces: Piece[], staticRam: undefined}} */
function readUf2(file) {
  const RP2040_FAMILY = 0xe48bff56;
  const pieces = [];
  for (let at = 0; at + 512 <= file.length; at += 512) {
    if (file.readUInt32LE(at + 28) !== RP2040_FAMILY) throw new Error("the UF2 file is not for the RP2040");
    const bytes = file.subarray(at + 32, at + 32 + file.readUInt32LE(at + 16));
    pieces.push({ address: file.readUInt32LE(at + 12), bytes });
  }
  return { pieces, staticRam: undefined };
}

/** Reads an ELF or a UF2 file, and checks it as the boot ROM would. @param {Buffer} file @returns {Image} */
export function readImage(file) {
  const read = { "\x7fELF": readElf, "UF2\n": readUf2 }[file.toString("latin1", 0, 4)];
  if (!read) throw new Error("the firmware is neither an ELF nor a UF2 file");
  const { pieces, staticRam } = read(file);
  const end = Math.max(...pieces.map(({ address, bytes }) => address + bytes.length));
  if (pieces.some(({ address }) => address < FLASH_START) || !(end > FLASH_START && end <= FLASH_START + PACK_OFFSET)) {
    throw new Error("the firmware does not lie in the first 128K of a Pico's flash");
  }
  const bytes = Buffer.alloc(end - FLASH_START, 0xff);
  for (const piece of pieces) bytes.set(piece.bytes, piece.address - FLASH_START);
  if (crc32mpeg2(bytes.subarray(0, 252)) !== bytes.readUInt32LE(252)) {
    throw new Error("the firmware's boot loader fails its checksum, so a Pico would not start it");
  }
  return { bytes, staticRam };
}
