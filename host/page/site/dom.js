// The only way that this page makes elements. Children that are strings become text nodes, so
// nothing from a URL, a paste or a file is ever read as markup.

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

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input, a menu or a button. @param {string} id */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** Sets a text, unless it is there already: a screen reader would say it again. @param {string} id @param {string} text */
export function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * Replaces an element's children, and keeps the keyboard's place among its buttons.
 * @param {string} id @param {Iterable<Child>} children
 */
export function replace(id, children) {
  const parent = byId(id);
  const buttons = () => [...parent.querySelectorAll("button")];
  const place = buttons().indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  const fragment = new DocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
  if (place >= 0) (buttons()[place] ?? buttons()[0] ?? byId("headline")).focus({ preventScroll: true });
}
