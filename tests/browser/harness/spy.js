// The tests put this script into the page, before its own. It reports faults, notes what the page hands to the system,
// and can hold the page's questions back.

(() => {
  const report = (text) => navigator.sendBeacon("/fault", text);
  addEventListener("error", (event) => report(`${event.message} at ${event.filename}:${event.lineno}`));
  addEventListener("unhandledrejection", (event) => report(`${event.reason} ${event.reason?.stack}`));
  addEventListener(
    "securitypolicyviolation",
    (event) => spy.expectsViolation || report(`blocked: ${event.blockedURI}`),
  );

  const spy = {
    /** The route whose questions wait, and those that are waiting. */
    held: "",
    waiting: [],
    release() {
      spy.held = "";
      for (const go of spy.waiting.splice(0)) go();
    },
    downloads: [],
    clipboard: "",
  };
  window.spy = spy;
  const gate = (route, go) => (route === spy.held ? spy.waiting.push(go) : go());

  const fetch = window.fetch;
  window.fetch = (url, options) =>
    new Promise((resolve) => gate(`${url}`.match(/^page\/(\w+)/)?.[1], () => resolve(fetch(url, options))));
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    gate(message.route, () => post.call(this, message));
  };

  const blobs = new Map();
  const createObjectURL = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = function () {
    spy.downloads.push({ name: this.download, blob: blobs.get(this.href) });
  };
  /** Gives one of the browser's properties another value. */
  spy.pretend = (object, name, value) => Object.defineProperty(object, name, { value, configurable: true });
  spy.pretend(navigator, "clipboard", { writeText: async (text) => void Object.assign(spy, { clipboard: text }) });
  spy.pretend(navigator, "language", "en-GB");
})();
