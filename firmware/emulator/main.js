// Joins an emulated Pico's serial port to standard input and output. firmware/emulate starts it.
// Emulated time passes only while a line is being answered.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { Bench } from "./bench.js";
import { readImage } from "./image.js";
import { Port } from "./port.js";

async function main() {
  const { values } = parseArgs({
    options: {
      firmware: { type: "string", default: "" },
      card: { type: "string" },
      flash: { type: "string" },
      usb: { type: "boolean" },
      controls: { type: "boolean" },
    },
  });
  const port = new Port(values.usb ? "usb" : "uart", console.log);
  const pack = values.flash ? readFileSync(values.flash) : new Uint8Array();
  const bench = new Bench(readImage(readFileSync(values.firmware)), pack, port);
  if (values.card) bench.card.insert(values.card);
  bench.awaitLines(1);

  // The firmware gets each byte as it is, text or not.
  for await (const line of createInterface({ input: process.stdin.setEncoding("latin1") })) {
    if (/^[ \t]*quit[ \t]*$/.test(line)) break;
    if (values.controls && line.startsWith("!")) console.log(bench.control(Buffer.from(line, "latin1").toString()));
    else bench.ask([line]);
  }
}

try {
  await main();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
process.stdin.destroy();
