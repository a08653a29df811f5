// The service worker. It keeps the page's files, so that the page works with no network.

// host/web/build writes this list. When it changes, the browser installs this worker again.
importScripts("contents.js");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { version, files } = self.SITE ?? { version: "", files: [] };
// One site can have copies of the page under several paths.
const PREFIX = `canju ${worker.registration.scope} `;
const CACHE = PREFIX + version;

async function store() {
  const cache = await caches.open(CACHE);
  await cache.addAll([...files, "contents.js"].map((name) => new Request(name, { cache: "no-cache" })));
}

async function dropOlder() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function find(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const response = await caches.match(address, { cacheName: CACHE, ignoreVary: true });
  // Some servers redirect index.html to its folder, and a browser opens no page from such a reply.
  return response?.redirected ? new Response(response.body, response) : (response ?? fetch(request));
}

// A newer version waits until the open pages are closed, so that none gets files of both.
worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
// The library is read in ranges, which the page keeps by itself.
worker.addEventListener(
  "fetch",
  (event) => event.request.url.endsWith(".bin") || event.respondWith(find(event.request)),
);
