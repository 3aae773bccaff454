// The panel beside the picture. A section shows only while it has something in it.

import { drawChart } from "./chart.js";
import { button, byId, element, rebuild, setText } from "./dom.js";
import { download, downloadCanvases, downloadImage } from "./download.js";
import { enlarge } from "./poster.js";

/** @typedef {import("./wire.js").FrameImage} FrameImage */

/** The latest of each, for a poster to follow. @type {{charts: import("./wire.js").Chart[], images: FrameImage[]}} */
const latest = { charts: [], images: [] };

/** Shows or hides the section around an element, and returns the element. @param {string} id @param {boolean} shown */
export function showSection(id, shown) {
  /** @type {HTMLElement} */ (byId(id).parentElement).hidden = !shown;
  return byId(id);
}

/** @param {HTMLElement} picture @param {() => import("./poster.js").Poster} poster */
export const thumbnail = (picture, poster) => Object.assign(button(picture, () => enlarge(poster()), "thumbnail"), { title: "Enlarge" });

/** @param {import("./wire.js").Chart[]} charts */
export function showCharts(charts) {
  latest.charts = charts;
  const list = showSection("charts", charts.length > 0);
  rebuild(list, charts.map(chart => chart.name), () => charts.map(({ name }, i) => {
    const canvas = () => Object.assign(element("canvas"), { role: "img", ariaLabel: `${name} against time` });
    return thumbnail(canvas(), () => {
      const content = canvas();
      return { content, refresh: () => latest.charts[i] && drawChart(content, latest.charts[i]), save: () => downloadCanvases(name, byId("poster-content")) };
    });
  }));
  list.querySelectorAll("canvas").forEach((canvas, i) => drawChart(canvas, charts[i]));
}

/** An element that is kept shows its old picture until the new one is decoded, so nothing flickers.
 * @param {HTMLImageElement} target @param {FrameImage | undefined} image */
export function setImage(target, image) {
  const source = `data:image/png;base64,${image?.png}`;
  if (image && target.src !== source) Object.assign(target, { src: source, alt: image.title || "A chart" });
}

/** Shows a script's own charts. @param {FrameImage[]} images */
export function showImages(images) {
  latest.images = images;
  const list = showSection("images", images.length > 0);
  rebuild(list, images.length, () => images.map((_, i) => thumbnail(element("img"), () => {
    const content = element("img");
    return { content, refresh: () => setImage(content, latest.images[i]), save: () => latest.images[i] && downloadImage(latest.images[i]) };
  })));
  list.querySelectorAll("img").forEach((target, i) => setImage(target, images[i]));
}

/** @param {import("./wire.js").Recording[]} recordings @param {(index: number) => Promise<Blob | undefined>} read */
export function showRecordings(recordings, read) {
  const names = recordings.map(({ columns }) => columns.slice(0, 4).join(", ") + (columns.length > 4 ? ", …" : ""));
  rebuild(showSection("recordings", recordings.length > 0), names, () => names.map((name, i) => button(`Download CSV: ${name}`, async () => {
    const content = await read(i);
    if (content) download(`${document.title.replaceAll("/", " ")}${names.length > 1 ? ` ${i + 1}` : ""}.csv`, content);
  }, "minor")));
}

/** @param {import("./wire.js").Selected | undefined} selected */
export function showSelected(selected) {
  setText(byId("selected"), selected?.name ?? "");
  const facts = selected?.facts ?? [];
  rebuild(showSection("facts", selected !== undefined), facts, () =>
    facts.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}
