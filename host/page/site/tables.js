// The list of the tables that are at hand.

import { backend } from "./backend.js";
import { button, byId, html, replace, say } from "./dom.js";
import { refresh, showLongest } from "./game.js";
import { listTables } from "./solving.js";
import { state, words } from "./state.js";

/** @param {string} name */
async function remove(name) {
  await backend.storage?.remove(name);
  await listTables();
  await refresh({ notice: null });
}

/** @param {string} name @param {string[]} about */
function row(name, ...about) {
  const [material] = name.split(".");
  const label = html(
    "span",
    { class: "name" },
    words().describe(material),
    html("small", {}, [name, ...about].filter(Boolean).join(" · ")),
  );
  return html("li", {}, button({ click: () => showLongest(material), title: words().examples }, label));
}

export function renderTables() {
  const text = words();
  const stored = backend.storage?.list();
  const total = stored?.reduce((sum, table) => sum + table.bytes, 0) ?? 0;
  say("tables-help", stored ? text.storedHelp(stored.length, total) : text.servedHelp(state.tables.length));
  byId("open-tables").hidden = !stored;
  const rows = stored?.map(({ name, bytes, isKept }) => {
    const item = row(name, text.size(bytes), isKept ? "" : text.notKept);
    item.append(
      button({ class: "remove", "aria-label": `${text.remove} ${name}`, click: () => remove(name) }, text.remove),
    );
    return item;
  });
  replace("stored", rows ?? state.tables.map((name) => row(name)));
}
