// The panel of Tables.

import { backend } from "../backend/index.js";
import { showLongest } from "../state/actions.js";
import { words } from "../state/settings.js";
import { deleteTable, dependentsOf, keepTable, needsOf, restoreTable, tables } from "../state/tables.js";
import { button, byId, draw, html, note, row, say } from "./dom.js";

/** @import { StoredTable } from "../types.js" */

/** What a table has, and what it lacks. @param {string} name @param {string[]} parts Its files' extensions. */
function contents(name, parts) {
  const text = words();
  const lacking = needsOf(name).filter((need) => !tables.list.some((table) => table.material === need));
  const metrics = /** @type {const} */ (["dtm", "dtc"]).filter((metric) => parts.includes(metric));
  const has = parts.includes("wdl")
    ? metrics.map((metric) => text[metric]).join(", ") || text.resultsOnly
    : text.lacksResults;
  return [has, lacking.length > 0 ? text.lacks(lacking) : ""];
}

/** @param {string} name @param {string[]} about */
function nameOf(name, ...about) {
  const details = html("small", {}, [name, ...about].filter(Boolean).join(" · "));
  return html("span", { class: "name" }, words().describe(name.split(".")[0]), details);
}

/** @param {string} name @param {string[]} about */
const exampleButton = (name, ...about) =>
  button({ click: () => showLongest(name.split(".")[0]), title: words().examples }, nameOf(name, ...about));

/** Delete keeps its place whatever it has done, so that a second click lands on nothing else. @param {StoredTable} table @param {boolean} isThere */
function storedRows(table, isThere) {
  const { name, parts, bytes, isKept } = table;
  const text = words();
  const isDoubted = tables.doubted === name;
  const isLocked = !isThere || isDoubted || tables.solving !== null;
  const remove = button(
    {
      class: "remove",
      "aria-label": `${text.remove} ${name}`,
      "aria-disabled": isLocked,
      click: () => deleteTable(table),
    },
    text.remove,
  );
  if (!isThere) {
    const undo = tables.deleted.get(name)?.undo
      ? [button({ class: "undo", click: () => restoreTable(name) }, text.putBack)]
      : [];
    return [html("li", { class: "deleted" }, nameOf(name, text.deleted), ...undo, remove)];
  }
  const own = html(
    "li",
    {},
    exampleButton(name, text.size(bytes), ...contents(name, parts), isKept ? "" : text.notKept),
    remove,
  );
  if (!isDoubted) return [own];
  const choices = row(
    button({ click: keepTable }, text.cancel),
    button({ id: "sure", click: () => deleteTable(table, true) }, text.removeAnyway),
  );
  return [own, html("li", {}, note("bad", text.neededBy(dependentsOf(name)), choices))];
}

function rows() {
  const stored = backend.storage?.list();
  if (!stored)
    return tables.list.map(({ material, metrics }) =>
      html("li", {}, exampleButton(material, ...contents(material, ["wdl", ...metrics]))),
    );
  const gone = [...tables.deleted.values()].filter(({ name }) => !stored.some((table) => table.name === name));
  const all = [...stored, ...gone].sort((a, b) => a.name.length - b.name.length || a.name.localeCompare(b.name));
  return all.flatMap((table) => storedRows(table, stored.includes(table)));
}

function help() {
  const text = words();
  const { storage } = backend;
  if (!storage) return text.servedHelp(tables.list.length);
  const stored = storage.list();
  const sentences = [
    text.storedHelp(
      stored.length,
      stored.reduce((sum, table) => sum + table.bytes, 0),
    ),
    storage.library().size > 0 && text.libraryHelp(storage.library().size),
    stored.length > 0 && !storage.isPersistent() && text.notices.mayBeCleared,
    stored.length > 0 && tables.solving && text.waitToDelete,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function drawTables() {
  say("tables-help", help());
  byId("open-tables").hidden = !backend.storage;
  draw("stored", [tables.version, tables.solving, tables.doubted, ...tables.deleted.values()], rows);
}
