// The only way that this page makes elements. Children that are strings become text nodes, so
// nothing from a URL, a paste or a file is ever read as markup.

import { notation, settings } from "../state/settings.js";

/** @typedef {Record<string, string | number | boolean | (() => unknown)>} Attributes Functions listen for events. */
/** @typedef {Node | string} Child */

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, () => value());
    else element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Attributes} attributes @param {Child[]} children */
export const button = (attributes, ...children) => html("button", { type: "button", ...attributes }, ...children);

/** @param {"good" | "bad" | ""} tone @param {Child[]} content */
export const note = (tone, ...content) => html("div", { class: `note ${tone}` }, ...content);

/** @param {Child[]} children */
export const row = (...children) => html("div", { class: "row" }, ...children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input, a menu or a button. @param {string} id */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** Sets a text, unless it is there already: a screen reader would say it again. @param {string} id @param {string} text */
export function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** A button that can do nothing keeps the keyboard's focus, which `disabled` would lose. @param {string} id @param {unknown} isEnabled */
export const enable = (id, isEnabled) => byId(id).setAttribute("aria-disabled", String(!isEnabled));

/** What each element was last drawn from. @type {Map<string, unknown[]>} */
const drawn = new Map();

/** Whether any of an element's sources, or the language or the notation, is new. @param {string} id @param {unknown[]} sources */
export function isStale(id, sources) {
  const [now, before] = [[settings.language, settings.letters, notation(), ...sources], drawn.get(id)];
  drawn.set(id, now);
  return now.length !== before?.length || now.some((source, i) => source !== before[i]);
}

/**
 * Replaces an element's children if its sources have changed, and keeps the keyboard's place among its buttons.
 * Says whether it has.
 * @param {string} id @param {unknown[]} sources @param {() => Iterable<Child>} children
 */
export function draw(id, sources, children) {
  if (!isStale(id, sources)) return false;
  const parent = byId(id);
  const buttons = () => [...parent.querySelectorAll("button")];
  const place = parent.contains(document.activeElement)
    ? buttons().indexOf(/** @type {any} */ (document.activeElement))
    : -1;
  const fragment = new DocumentFragment();
  for (const child of children()) fragment.append(child);
  parent.replaceChildren(fragment);
  if (place >= 0) (buttons()[place] ?? buttons().at(-1))?.focus({ preventScroll: true });
  return true;
}

/** Scrolls an element's own box, or else the panel, just far enough to show it. The window stays. @param {Element | null | undefined} element */
export function bringIntoView(element) {
  const box = [element?.closest(".box"), byId("panel")].find((it) => it && it.scrollHeight > it.clientHeight + 1);
  if (!element || !box) return;
  const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
  box.scrollTop += Math.min(inner.top - outer.top - 4, Math.max(0, inner.bottom - outer.bottom + 4));
}
