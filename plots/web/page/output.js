// What a script has printed. Checks and warnings are coloured, and a table is never cut off at the side.

import { button, byId, element, freshContext, notify, rebuild, styled } from "./dom.js";
import { showSection } from "./panel.js";
import { enlarge, refreshPoster } from "./poster.js";

/** @typedef {"pass" | "fail" | "warning" | "row" | "plain"} Kind */

/** @type {[RegExp, Kind][]} */
const kinds = [[/^pass {2}/, "pass"], [/^FAIL {2}/, "fail"], [/^ *hint: |^warning: /, "warning"], [/^result {2}/, "plain"], [/\S( {2}|\t)\s*\S/, "row"]];

let printed = "";

/** Runs of lines of one kind. @param {string} text */
function blocksOf(text) {
  /** @type {{kind: Kind, lines: string[]}[]} */
  const blocks = [];
  for (const line of text ? text.replace(/\n$/, "").split("\n") : []) {
    const kind = kinds.find(([pattern]) => pattern.test(line))?.[1] ?? "plain";
    if (blocks.at(-1)?.kind !== kind) blocks.push({ kind, lines: [] });
    blocks.at(-1)?.lines.push(line);
  }
  return blocks;
}

/** Cuts lines into cells of equal widths: at tabs, or else where every line has two spaces. @param {string[]} lines */
function cellsOf(lines) {
  if (lines.some(line => line.includes("\t"))) {
    const rows = lines.map(line => line.split("\t")), widths = /** @type {number[]} */ ([]);
    for (const row of rows) row.forEach((cell, i) => { widths[i] = Math.max(widths[i] ?? 0, cell.length); });
    return rows.map(row => widths.map((width, i) => (row[i] ?? "").padEnd(width)));
  }
  const letters = lines.map(line => [...line]), width = letters.reduce((most, line) => Math.max(most, line.length), 0);
  const inked = Array.from({ length: width }, (_, i) => letters.some(line => (line[i] ?? " ") !== " ") ? "x" : " ").join("");
  const columns = [...inked.matchAll(/x+( x+)*/g)];
  return letters.map(line => columns.map(({ index, 0: { length } }) => Array.from({ length }, (_, i) => line[index + i] ?? " ").join("")));
}

/** Copies cells as a spreadsheet takes them. Text that it would run as a formula is marked as text. @param {string[][]} rows */
async function copy(rows) {
  const asText = (/** @type {string} */ cell) => /^[=+\-@"]/.test(cell) && Number.isNaN(Number(cell)) ? `'${cell}` : cell;
  await navigator.clipboard.writeText(rows.map(row => row.map(cell => asText(cell.trim())).join("\t")).join("\n"));
}

/** Columns that do not fit go on below, beside the first one again. @param {string[][]} rows @param {number} room in letters */
function tableOf(rows, room) {
  const gap = "  ", widths = rows[0].map(cell => [...cell].length), parts = [[0]];
  for (let i = 1, used = widths[0]; i < widths.length; i++) {
    used += gap.length + widths[i];
    if (used > room && i > 1) {
      parts.push([0]);
      used = widths[0] + gap.length + widths[i];
    }
    parts[parts.length - 1].push(i);
  }
  const copier = button("Copy table", () => copy(rows).then(() => { copier.textContent = "Copied"; },
    () => notify("The browser would not let the page copy. Select the text instead.")), "minor");
  return styled("div", "table", ...parts.map(part => element("div", rows.map(row => part.map(i => row[i]).join(gap).trimEnd()).join("\n"))), copier);
}

/** How many letters fit across an element. @param {HTMLElement} parent */
function roomIn(parent) {
  const context = freshContext(element("canvas")), { fontSize, fontFamily } = getComputedStyle(parent);
  context.font = `${fontSize} ${fontFamily}`;
  return Math.floor((parent.clientWidth - 1) / context.measureText("0").width);
}

/** Keeps to the end, unless the reader has scrolled back. @param {HTMLElement} parent */
function fill(parent) {
  const atEnd = parent.scrollHeight - parent.scrollTop - parent.clientHeight < 8;
  rebuild(parent, [printed, parent.clientWidth], () => {
    const room = roomIn(parent);
    return blocksOf(printed).map(({ kind, lines }) => {
      const rows = kind === "row" && lines.length > 1 ? cellsOf(lines) : [[]];
      return rows[0].length > 1 ? tableOf(rows, room) : styled("div", kind, lines.join("\n") + (lines.at(-1) ? "" : "\n"));
    });
  });
  if (atEnd) parent.scrollTop = parent.scrollHeight;
}

/** @param {string} text */
export function showOutput(text, shown = text !== "") {
  printed = text;
  fill(showSection("log", shown));
  refreshPoster();
}

new ResizeObserver(() => requestAnimationFrame(() => fill(byId("log")))).observe(byId("log"));
byId("enlarge-log").onclick = () => {
  const content = styled("div", "output");
  enlarge({ content, refresh: () => fill(content) });
};
