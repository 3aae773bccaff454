// The reference, which can be searched. It opens beside the editor.

import { button, byId, element } from "../page/dom.js";
import { fetchFile } from "./catalog.js";
import { helpView } from "./help.js";

/** @typedef {import("./help.js").HelpPage} HelpPage */

const maxResults = 60;
const panel = byId("reference"), search = /** @type {HTMLInputElement} */ (byId("reference-search")), body = byId("reference-body");

/** @type {HelpPage[]} */
let pages = [];

/** @param {HelpPage} page */
const rowsOf = page => (page.sections ?? []).flatMap(section => section.rows);

/** Lower is better, and Infinity is no match. @param {HelpPage} page @param {string} word */
function rank(page, word) {
  const name = page.name.toLowerCase(), has = (/** @type {string} */ text) => text.toLowerCase().includes(word);
  const tests = [
    page.name === word, page.name.split(/[.:]/).at(-1) === word && page.heading.includes("("), name === word, name.split(/[.:]/).at(-1) === word, has(name),
    rowsOf(page).some(row => row.name === word), has(page.doc),
    rowsOf(page).some(row => has(row.name) || has(row.doc)),
  ];
  return tests.includes(true) ? tests.indexOf(true) : Infinity;
}

/** @param {HelpPage} page */
function showPage(page) {
  /** @param {string} text of a row, such as ":step([frames])" or "sim.world(options)" @param {string} section */
  const link = (text, section) => {
    const name = text.replace(/[({].*/, ""), hasPages = ["Namespaces", "Functions", "Methods", "Topics"].includes(section);
    const target = hasPages && [page.name + name, name].map(wanted => pages.find(other => other.name === wanted)).find(Boolean);
    return target ? button(text, () => showPage(target), "link") : text;
  };
  body.replaceChildren(button("← Back", showResults, "link"), helpView(page, link));
  body.scrollTop = 0;
}

/** Namespaces come first, in their own order. @param {HelpPage} page */
const sortKey = ({ name }) => /^[a-z]/.test(name) ? "" : name;

/** With nothing to search for, it lists the namespaces, the classes and the groups of topics. */
function showResults() {
  const words = search.value.toLowerCase().replace(/[(){}]/g, " ").split(/\s+/).filter(Boolean);
  const ranked = pages.map(page => ({ page, score: words.reduce((sum, word) => sum + rank(page, word), 0) }));
  const found = words.length ? ranked.filter(({ score }) => score < Infinity).sort((a, b) => a.score - b.score).slice(0, maxResults)
    : ranked.filter(({ page }) => page.sections && !/[.:]/.test(page.name)).sort((a, b) => sortKey(a.page).localeCompare(sortKey(b.page)));
  body.replaceChildren(...found.map(({ page }) => {
    const result = button(element("code", page.name), () => showPage(page), "result");
    result.append(element("span", page.doc.replaceAll("`", "").split(/(?<=\.)\s/)[0]));
    return result;
  }));
  if (found.length === 0) body.append(element("p", "Nothing has all of those words. Try fewer, or the start of one."));
  body.scrollTop = 0;
}

/** @param {string} [name] of the page to open at */
export async function openReference(name) {
  panel.hidden = false;
  if (!name) search.select();
  try {
    const first = pages.length === 0;
    if (first) pages = await (await fetchFile("reference.json")).json();
    const page = pages.find(other => other.name === name);
    if (page) showPage(page);
    else if (first) showResults();
  } catch {
    body.replaceChildren(element("p", "The reference could not be fetched. Are you online?"));
  }
}

function close() { panel.hidden = true; }

search.oninput = showResults;
search.addEventListener("keydown", event => event.key === "Enter" && body.querySelector("button.result")?.dispatchEvent(new MouseEvent("click")));
panel.addEventListener("keydown", event => event.key === "Escape" && close());
byId("reference-close").onclick = close;
byId("open-reference").onclick = () => panel.hidden ? openReference() : close();
