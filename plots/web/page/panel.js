// The panel beside the picture. A section shows only while it has something in it.

import { drawChart } from "./chart.js";
import { byId, element, rebuild, setText } from "./dom.js";

/** @param {string} id of something in the section @param {boolean} shown */
export function reveal(id, shown) {
  /** @type {HTMLElement} */ (byId(id).parentElement).hidden = !shown;
  return byId(id);
}

/** @param {import("./wire.js").Chart[]} charts @param {number} now */
export function showCharts(charts, now) {
  const list = reveal("charts", charts.length > 0);
  rebuild(list, charts.map(chart => chart.name), () =>
    charts.map(chart => Object.assign(element("canvas"), { role: "img", ariaLabel: `${chart.name} against time` })));
  list.querySelectorAll("canvas").forEach((canvas, i) => drawChart(canvas, charts[i], now));
}

/** @param {import("./wire.js").Selected | undefined} selected */
export function showSelected(selected) {
  setText(byId("selected"), selected?.name ?? "");
  const facts = selected?.facts ?? [];
  rebuild(reveal("facts", selected !== undefined), facts, () =>
    facts.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}

/** Keeps to the end, unless the reader has scrolled back. @param {string[]} lines */
export function showLog(lines, shown = lines.length > 0) {
  const log = reveal("log", shown), atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  const isRow = (/** @type {string} */ line) => line.split(/ {2,}/).length > 2; // of a table, which wrapping would scramble
  rebuild(log, lines, () => lines.map(line => Object.assign(element("div", line || " "), { className: isRow(line) ? "row" : "" })));
  if (atEnd) log.scrollTop = log.scrollHeight;
}
