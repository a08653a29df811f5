// The JavaScript half of host/web: it starts the WebAssembly module, and gives it the page's files.
// It runs only in workers, where a file can be read without waiting.

/** @import { Files, Parameters } from "../types.js" */
/** @import { Library } from "./library.js" */

/** Files are read in pieces of this size, and so many of those are kept. */
const PIECE_BYTES = 1 << 18;
const MOST_PIECES = 128;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Module {
  /** @type {Files} */
  #files = new Map();
  /** @type {Map<string, Uint8Array>} */
  #pieces = new Map();
  /** @type {Uint8Array[]} */
  #input = [];
  #output = "";
  /** @type {WebAssembly.Exports} */
  #exports = {};

  /** The files that it has made. @type {Files} */
  made = new Map();
  /** Hears what share of a table is solved. @type {(done: number) => void} */
  advance = () => {};

  /** It has the files that the browser has not. */
  #library;

  /** @param {Library} library */
  constructor(library) {
    this.#library = library;
  }

  /** Whether a file is read from the library. @param {string} name */
  isFar(name) {
    return !this.#files.has(name) && this.#library.files.has(name);
  }

  /** @param {WebAssembly.Module} compiled */
  async start(compiled) {
    this.#exports = (await WebAssembly.instantiate(compiled, { browser: this.#imports() })).exports;
  }

  /** @param {number} at @param {number} length */
  #bytes(at, length) {
    const { buffer } = /** @type {WebAssembly.Memory} */ (this.#exports.memory);
    return new Uint8Array(buffer, at >>> 0, length >>> 0);
  }

  /** @param {number} at @param {number} length */
  #text(at, length) {
    return decoder.decode(this.#bytes(at, length));
  }

  /** The empty name stands for the list of names. @param {string} name */
  #file(name) {
    if (name !== "") return this.#files.get(name);
    return new Blob([[...this.#files.keys(), ...this.#library.files.keys()].join("\n")]);
  }

  /** @param {string} name @param {number} number */
  #piece(name, number) {
    const key = `${number} ${name}`;
    let piece = this.#pieces.get(key);
    if (!piece) {
      const part = this.#file(name)?.slice(number * PIECE_BYTES, (number + 1) * PIECE_BYTES);
      piece = new Uint8Array(new FileReaderSync().readAsArrayBuffer(part ?? new Blob()));
      const [oldest] = this.#pieces.keys();
      if (this.#pieces.size >= MOST_PIECES) this.#pieces.delete(oldest);
      this.#pieces.set(key, piece);
    }
    return piece;
  }

  /** Gives the bytes that the file had. @param {string} name @param {number} offset @param {Uint8Array} into */
  #read(name, offset, into) {
    if (this.isFar(name)) return this.#library.read(name, offset, into);
    const length = Math.max(0, Math.min(into.length, (this.#file(name)?.size ?? 0) - offset));
    for (let done = 0; done < length; ) {
      const start = (offset + done) % PIECE_BYTES;
      const part = this.#piece(name, Math.floor((offset + done) / PIECE_BYTES)).subarray(start, start + length - done);
      if (part.length === 0) throw new Error("the browser gave less than the file has");
      into.set(part, done);
      done += part.length;
    }
    return length;
  }

  /** What host/web/src/browser.rs declares. @returns {Record<string, (...numbers: number[]) => unknown>} */
  #imports() {
    return {
      advance: (done) => this.advance(done),
      reply: (at, length) => {
        this.#output = this.#text(at, length);
      },
      keep: (name, nameLength, at, length) =>
        this.made.set(this.#text(name, nameLength), new Blob([this.#bytes(at, length)])),
      length: (at, length) => {
        const name = this.#text(at, length);
        return this.#file(name)?.size ?? this.#library.length(name) ?? -1;
      },
      is_far: (material, length) =>
        ["wdl", "dtm"].some((part) => this.isFar(`${this.#text(material, length)}.${part}`)),
      read: (name, nameLength, offset, at, length) => {
        try {
          return this.#read(this.#text(name, nameLength), offset, this.#bytes(at, length));
        } catch {
          return -1;
        }
      },
      input: (at) => {
        const [request, file] = this.#input;
        this.#bytes(at, request.length).set(request);
        this.#bytes(at + request.length, file.length).set(file);
      },
    };
  }

  /** Replaces the files that it reads. @param {Files} files */
  use(files) {
    this.#files = files;
    this.forget();
  }

  /** Has it read its files afresh. */
  forget() {
    this.#pieces.clear();
    /** @type {Function} */ (this.#exports.forget)();
  }

  /** @param {string} route @param {Parameters} parameters @param {Blob} [file] @returns {object} */
  call(route, parameters, file = new Blob()) {
    this.#output = "";
    this.#input = [
      encoder.encode(JSON.stringify({ route, parameters })),
      new Uint8Array(new FileReaderSync().readAsArrayBuffer(file)),
    ];
    /** @type {Function} */ (this.#exports.call)(...this.#input.map((bytes) => bytes.length));
    return JSON.parse(this.#output);
  }
}
