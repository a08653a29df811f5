// Using the page as a person does. It lies in a frame, since no browser's window can be made as narrow as a phone.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { By, Key } from "selenium-webdriver";

/** No test waits for a time: each waits for a state, and this only ends one that never comes. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

const patternOf = (text) => (text instanceof RegExp ? text.source : `${text}`.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));

export class Page {
  constructor(driver, front, size) {
    Object.assign(this, { driver, front, size });
  }

  /** Runs a function in the page. */
  run(work, ...parts) {
    return this.driver.executeScript(work, ...parts);
  }

  /** Waits until a function gives something here, and gives that. */
  async eventually(what, attempt) {
    const deadline = Date.now() + PATIENCE_MS;
    for (let last; ; await sleep(15)) {
      const result = await attempt().catch((error) => {
        last = error;
      });
      if (result) return result;
      if (Date.now() < deadline && this.front.faults.length === 0) continue;
      const seen = await this.run(() =>
        [
          location.search,
          ...["verdict", "error", "notes", "file-notes", "stored"].map((id) =>
            document.getElementById(id)?.textContent.replace(/\s+/g, " "),
          ),
        ].join("\n"),
      );
      assert.fail(`never: ${what}\n${last ?? ""}\n${this.front.faults}\n${seen}`);
    }
  }

  until(condition, ...parts) {
    return this.eventually(`${condition} ${parts}`, () => this.run(condition, ...parts));
  }

  /** Runs a function beside the frames, where the page's storage can be reached too. */
  async outside(work, ...parts) {
    await this.driver.switchTo().defaultContent();
    const result = await this.run(work, ...parts);
    if (this.tab) await this.driver.switchTo().frame(this.driver.findElement(By.id(this.tab)));
    return result;
  }

  /** Goes to one of the page's tabs. With an address it loads that, and with `null` it reloads. */
  async useTab(tab, url) {
    this.tab = tab;
    const load = (tab, url, loads, { width, height }) => {
      const frame = document.getElementById(tab) ?? Object.assign(document.createElement("iframe"), { id: tab });
      for (const other of document.querySelectorAll("iframe")) other.style.zIndex = 0;
      frame.style.cssText = `position: absolute; z-index: 1; border: 0; width: ${width}px; height: ${height}px`;
      if (!loads) return;
      const loaded = new Promise((resume) => frame.addEventListener("load", () => resume(), { once: true }));
      if (url) frame.src = url;
      else frame.contentWindow.location.reload();
      if (!frame.isConnected) document.body.append(frame);
      return loaded;
    };
    await this.outside(load, tab, url ?? "", url !== undefined, this.size);
    await this.until(() => !document.body.classList.contains("starting"));
    await this.run(() => window.focus());
  }

  goto(fen, more = "", tab = this.tab ?? "first") {
    return this.useTab(tab, `${this.front.url}?${fen ? `fen=${encodeURIComponent(fen)}` : ""}${more}`);
  }

  reload() {
    return this.useTab(this.tab, null);
  }

  /** Waits for an element that can be seen and has this text, and gives it. */
  shows(selector, text = "") {
    const find = (selector, pattern) =>
      [...document.querySelectorAll(selector)].find(
        (it) => it.getClientRects().length > 0 && new RegExp(pattern).test(it.textContent),
      );
    return this.eventually(`${selector} shows ${text}`, () => this.run(find, selector, patternOf(text)));
  }

  lacks(selector, text = "") {
    const isGone = (selector, pattern) =>
      ![...document.querySelectorAll(selector)].some(
        (it) => it.getClientRects().length > 0 && new RegExp(pattern).test(it.textContent),
      );
    return this.eventually(`no ${selector} shows ${text}`, () => this.run(isGone, selector, patternOf(text)));
  }

  headline(text) {
    return this.shows("#headline", text);
  }

  texts(selector) {
    return this.run((selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent), selector);
  }

  value(selector) {
    return this.run((selector) => document.querySelector(selector).value, selector);
  }

  hasFen(fen) {
    return this.until((fen) => document.querySelector("#fen").value === fen, fen);
  }

  /** Clicks with the mouse, so many times in one place. */
  click(selector, text = "", times = 1) {
    return this.eventually(`${selector} takes a click`, async () => {
      const origin = await this.shows(`${selector}:not([aria-disabled=true])`, text);
      const reach = (element) => {
        element.scrollIntoView({ block: "nearest" });
        const { left, top, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
      };
      if (!(await this.run(reach, origin))) return false;
      const actions = this.driver.actions({ async: true }).move({ origin, duration: 0 });
      for (let time = 0; time < times; time++) actions.press().release();
      await actions.perform();
      return true;
    });
  }

  /** A move of the mouse to a square, by its distance from the middle of the board. */
  async #toSquare(name) {
    const locate = (name) => {
      const [board, square] = ["#board", `#squares [value=${name}]`].map((it) => document.querySelector(it));
      const [outer, inner] = [board, square].map((it) => it.getBoundingClientRect());
      const offset = (near, far) => Math.round((inner[near] + inner[far] - outer[near] - outer[far]) / 2);
      return { origin: board, x: offset("left", "right"), y: offset("top", "bottom"), duration: 0 };
    };
    return this.run(locate, name);
  }

  /** Taps squares of the board. */
  async tap(...squares) {
    for (const name of squares)
      await this.driver
        .actions({ async: true })
        .move(await this.#toSquare(name))
        .press()
        .release()
        .perform();
  }

  async drag(iccs) {
    const [from, to] = [await this.#toSquare(iccs.slice(0, 2)), await this.#toSquare(iccs.slice(2))];
    await this.driver.actions({ async: true }).move(from).press().move(to).release().perform();
  }

  /** Presses keys, each by its character or by its name in Selenium, such as ARROW_UP. */
  keys(...names) {
    return this.driver
      .actions({ async: true })
      .sendKeys(...names.map((name) => Key[name] ?? name))
      .perform();
  }

  focus(selector) {
    return this.run((selector) => document.querySelector(selector).focus(), selector);
  }

  /** Puts a value in a box or a menu, once the menu has it. */
  set(selector, value, event = "change") {
    const set = (selector, value, event) => {
      const control = Object.assign(document.querySelector(selector), { value });
      return control.value === value && control.dispatchEvent(new Event(event, { bubbles: true }));
    };
    return this.until(set, selector, value, event);
  }

  async paste(text) {
    await this.focus("#fen");
    await this.set("#fen", text, "input");
    await this.keys("RETURN");
  }

  async mode(name) {
    await this.click(`#modes [value=${name}]`);
    await this.shows(`#modes [value=${name}][aria-pressed=true]`);
  }

  /** Drops files on the page, each as its name and its bytes. */
  drop(...files) {
    const drop = (files) => {
      const file = ([name, text]) => new File([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))], name);
      document.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { files: files.map(file) } }));
    };
    return this.run(
      drop,
      files.map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]),
    );
  }

  /** Clicks a button that saves something, and gives that. */
  async saved(button) {
    await this.click(button);
    await this.until(() => spy.downloads.length > 0);
    const read = async () => {
      const { name, blob } = spy.downloads.shift();
      return [name, [...new Uint8Array(await blob.arrayBuffer())]];
    };
    const [name, bytes] = await this.run(read);
    return { name, bytes: Buffer.from(bytes) };
  }

  /** Keeps the questions of a route from the back end, until `release`. */
  hold(route) {
    return this.run((route) => void Object.assign(spy, { held: route }), route);
  }

  release() {
    return this.run(() => spy.release());
  }

  /** The moves that have been played, as the address has them. */
  played() {
    return this.run(() => new URLSearchParams(location.search).get("moves")?.split(",") ?? []);
  }

  hasPlayed(plies) {
    return this.eventually(`${plies} plies are played`, async () => (await this.played()).length === plies);
  }

  async isOver() {
    return /Game over/.test((await this.texts("#detail"))[0]);
  }

  /** Makes a move against the table, and waits for its answer or for the game's end. */
  async move(iccs) {
    const plies = (await this.played()).length;
    await this.drag(iccs);
    await this.eventually(`${iccs} is answered`, async () => {
      const count = (await this.played()).length;
      return count === plies + 2 || (count === plies + 1 && (await this.isOver()));
    });
  }

  /** Requires the board, the verdict and the start of something else to be on the screen together. */
  async seesWithBoard(selector) {
    await this.shows(selector);
    const areSeen = (selectors) =>
      selectors.every((selector) => {
        const element = document.querySelector(selector);
        const { left, top, right, bottom } = element.getClientRects()[0];
        const lowest = Math.min(bottom - 3, top + (selector === "#board" ? 9999 : 36));
        return [top + 3, lowest].every((y) => element.contains(document.elementFromPoint((left + right) / 2, y)));
      });
    await this.until(areSeen, ["#board", "#headline", selector]);
  }

  /** Reads the stored tables' files, and before that replaces some. */
  async stored(changed = {}) {
    const work = async (changed) => {
      const outcome = (request) =>
        new Promise((succeed, fail) =>
          Object.assign(request, { onsuccess: () => succeed(request.result), onerror: fail }),
        );
      const opening = indexedDB.open("canju", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      const database = await outcome(opening);
      const store = () => database.transaction("files", "readwrite").objectStore("files");
      for (const [name, text] of changed) {
        const bytes = Uint8Array.from(atob(text), (it) => it.charCodeAt(0));
        // WebKit's driver has only private windows, which store no blobs.
        await outcome(store().put(new Blob([bytes]), name)).catch(() => outcome(store().put(bytes.buffer, name)));
      }
      const [names, values] = [await outcome(store().getAllKeys()), await outcome(store().getAll())];
      database.close();
      const textOf = async (value) =>
        btoa(
          Array.from(new Uint8Array(await new Blob([value]).arrayBuffer()), (it) => String.fromCharCode(it)).join(""),
        );
      return changed.length > 0 ? [] : Promise.all(names.map(async (name, i) => [name, await textOf(values[i])]));
    };
    const files = await this.outside(
      work,
      Object.entries(changed).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]),
    );
    return Object.fromEntries(files.map(([name, text]) => [name, Buffer.from(text, "base64")]));
  }
}
