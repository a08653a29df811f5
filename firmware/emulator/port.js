// The other end of the Pico's UART or of its USB serial port.

import { SetupRecipient, USBCDC } from "rp2040js";

/** Ten bits at 115200 baud. USB is fed no faster. */
const NANOS_PER_BYTE = 1e10 / 115200;

/** Linux opens a USB port as a terminal, which echoes until the program sets it up. Here that takes one line. */
const ECHOED_LINES = 1;

export class Port {
  /** How many lines have come, not counting the board's own reports. */
  replies = 0;
  /** The nanoseconds from the last byte sent to the first of the last line that came. */
  delay = 0;

  #line = "";
  #sentAt = 0;
  /** @type {number[]} */
  #outbox = [];
  #startSending = () => {};

  /** @param {"uart" | "usb"} kind @param {(line: string) => void} onLine */
  constructor(kind, onLine) {
    this.kind = kind;
    this.onLine = onLine;
  }

  /** @param {import("rp2040js").RP2040} chip */
  attach(chip) {
    /** @param {number} byte */
    const take = (byte) => this.#take(byte, chip.clock.nanos);
    /** @type {(byte: number) => boolean} */
    let feed;
    if (this.kind === "usb") {
      // A computer comes back a frame later, not at once.
      chip.usbCtrl.writeDelayMicroseconds = 1500;
      // rp2040js opens the port by a request to the device. The standard, and a computer, ask its interface.
      const CLASS_REQUEST = 0x20;
      const sendSetup = chip.usbCtrl.sendSetupPacket.bind(chip.usbCtrl);
      chip.usbCtrl.sendSetupPacket = (packet) => {
        if (packet[0] === CLASS_REQUEST) packet[0] |= SetupRecipient.Interface;
        sendSetup(packet);
      };
      const usb = new USBCDC(chip.usbCtrl);
      // It also misses an endpoint that is made ready before it has read the descriptors.
      const read = chip.usbCtrl.onEndpointRead;
      /** @type {Map<number, number>} */
      const early = new Map();
      chip.usbCtrl.onEndpointRead = (endpoint, size) => early.set(endpoint, size);
      usb.onDeviceConnected = () => {
        chip.usbCtrl.onEndpointRead = read;
        for (const [endpoint, size] of early) read?.(endpoint, size);
      };
      let lines = 0;
      usb.onSerialData = (bytes) => {
        for (const byte of bytes) {
          if (lines < ECHOED_LINES) this.send(byte === 10 ? "\r\n" : String.fromCharCode(byte));
          if (byte === 10) lines++;
          take(byte);
        }
      };
      feed = (byte) => !usb.txFIFO.full && (usb.sendSerialByte(byte) ?? true);
    } else {
      chip.uart[0].onByte = take;
      feed = (byte) => chip.uart[0].feedByte(byte) ?? true;
    }
    const next = chip.clock.createAlarm(() => {
      if (feed(this.#outbox[0])) this.#outbox.shift();
      this.#sentAt = chip.clock.nanos;
      this.#startSending();
    });
    this.#startSending = () => {
      if (this.#outbox.length > 0) next.schedule(NANOS_PER_BYTE);
    };
    this.#line = "";
    this.#startSending();
  }

  /** @param {string} text one character for each byte */
  send(text) {
    for (const byte of Buffer.from(text, "latin1")) this.#outbox.push(byte);
    this.#startSending();
  }

  /** @returns {boolean} */
  get isSending() {
    return this.#outbox.length > 0;
  }

  /** @param {number} byte @param {number} now */
  #take(byte, now) {
    if (this.#line === "") this.delay = now - this.#sentAt;
    if (byte !== 10) {
      this.#line += String.fromCharCode(byte);
      return;
    }
    if (!this.#line.startsWith("board ")) this.replies++;
    this.onLine(this.#line);
    this.#line = "";
  }
}
