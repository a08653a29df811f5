// The web server that a test's browser talks to. Each has a port of its own, and so a page with nothing stored.
//
// It is as plain as they come: the page is under a path, and WebAssembly has no type. It hands out a folder of static
// files, or passes requests on to `canju serve`.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { extname, join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const PATH = "/club/end%20games/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const SPY = readFileSync(new URL("spy.js", import.meta.url));

export class Front {
  /** What the page has reported: script errors and blocked loads. */
  faults = [];
  /** Script that runs in the page before its own. */
  prelude = "";
  /** Whether the page and its server can be reached. */
  isOnline = true;
  knowsRanges = true;
  /** The wait before each reply from the library, and the requests and bytes of those. */
  latencyMs = 0;
  library = { requests: 0, bytes: 0 };
  /** Changes the bytes of a reply from the library. */
  spoil = (bytes) => bytes;

  #server = createServer((request, response) => this.#respond(request, response).catch(() => response.destroy()));

  /** The source is a folder, or the URL of a server. */
  static async start(source) {
    const front = Object.assign(new Front(), { source });
    await once(front.#server.listen(0, "127.0.0.1"), "listening");
    front.origin = `http://127.0.0.1:${front.#server.address().port}`;
    front.url = front.origin + PATH;
    return front;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  async #file(name, range) {
    const path = join(this.source, name);
    if (!existsSync(path)) return { status: 404, body: "" };
    const headers = { "content-type": TYPES[extname(name)] ?? "application/octet-stream" };
    let reply = { status: 200, headers, body: readFileSync(path) };
    if (!name.startsWith("library/")) return reply;
    const [, first, last] = (this.knowsRanges && range?.match(/^bytes=(\d+)-(\d+)$/)) || [];
    if (first) {
      headers["content-range"] = `bytes ${first}-${last}/${reply.body.length}`;
      reply = { status: 206, headers, body: reply.body.subarray(Number(first), Number(last) + 1) };
    }
    this.library.requests++;
    this.library.bytes += reply.body.length;
    await sleep(this.latencyMs);
    return { ...reply, body: this.spoil(reply.body) };
  }

  async #passOn(request, target) {
    const { method, headers } = request;
    const [reply] = await once(request.pipe(forward(new URL(target, this.source), { method, headers })), "response");
    const { "content-length": _, ...others } = reply.headers;
    return { status: reply.statusCode, headers: others, body: await buffer(reply) };
  }

  async #respond(request, response) {
    const send = (type, body) =>
      response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-store" }).end(body);
    if (request.url === "/fault") return send("text/plain", `${this.faults.push(await text(request))}`);
    if (request.url === "/spy.js") return send("text/javascript", `${SPY}\n${this.prelude}`);
    if (!request.url.startsWith(PATH)) return send("text/html", "<!doctype html><body style='margin: 0'>");
    if (!this.isOnline) return response.destroy();
    const target = request.url.slice(PATH.length);
    const name = target.split("?")[0] || "index.html";
    const reply = await (this.source.startsWith("http")
      ? this.#passOn(request, `/${target}`)
      : this.#file(name, request.headers.range));
    const body =
      name === "index.html" ? `${reply.body}`.replace("<script", '<script src="/spy.js"></script><script') : reply.body;
    response.writeHead(reply.status, reply.headers).end(body);
  }
}
