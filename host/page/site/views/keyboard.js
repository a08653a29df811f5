// The keyboard: a list is one stop for Tab, and the focus is always on something that can be seen.

import { byId } from "./dom.js";

/** Each key's step within a list. Left and Right step through the game, unless the list is a row. @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -1, ArrowRight: 1 };

/** @param {Element} list */
const buttonsOf = (list) => [...list.querySelectorAll("button")];

/** Leaves Tab one button of a list: the one that has the focus, or else the present one, or else the first. @param {Element} list */
function chooseStop(list) {
  const focused = list.contains(document.activeElement) ? document.activeElement : null;
  const stop =
    focused ?? list.querySelector("[aria-current=true], [aria-pressed=true]") ?? list.querySelector("button");
  for (const other of list.querySelectorAll("button:not([tabindex='-1'])"))
    if (other !== stop) other.setAttribute("tabindex", "-1");
  stop?.setAttribute("tabindex", "0");
}

/** Moves the focus within a list, and says whether the key was for that. @param {KeyboardEvent} event */
export function moveInList({ target, key }) {
  const list = target instanceof Element ? target.closest("[data-list]") : null;
  const isSideways = key === "ArrowLeft" || key === "ArrowRight";
  if (!list || !STEPS[key] || (isSideways && list.getAttribute("data-list") !== "row")) return false;
  const buttons = buttonsOf(list);
  buttons[buttons.indexOf(/** @type {HTMLButtonElement} */ (target)) + STEPS[key]]?.focus();
  chooseStop(list);
  return true;
}

/** Draws the page. If that takes away what had the focus, the verdict gets it. @param {() => void} draw */
export function keepingFocus(draw) {
  const before = document.activeElement;
  draw();
  for (const list of document.querySelectorAll("[data-list]")) chooseStop(list);
  const now = document.activeElement;
  const isSeen = now && now !== document.body && now.getClientRects().length > 0;
  if (before !== document.body && !isSeen) byId("headline").focus({ preventScroll: true });
}
