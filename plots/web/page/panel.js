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

/** Shows a script's own figures: in the panel, or if there is no model in its place.
 * @param {import("./wire.js").FrameImage[]} images @param {boolean} alone */
export function showImages(images, alone) {
  const list = reveal("images", images.length > 0 && !alone), film = byId("film");
  film.hidden = images.length === 0 || !alone;
  const parent = alone ? film : list;
  // An element that is kept shows its old picture until the new one is decoded, so nothing flickers.
  rebuild(parent, images.length, () => images.map(() => element("img")));
  parent.querySelectorAll("img").forEach((image, i) => {
    const source = `data:image/png;base64,${images[i].png}`;
    if (image.src !== source) Object.assign(image, { src: source, alt: images[i].title || "A chart" });
  });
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
