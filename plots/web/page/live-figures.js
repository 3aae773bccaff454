// The figures that a script has shown or saved. One of them can take the picture's place.

import { button, element, rebuild } from "./dom.js";
import { download } from "./download.js";
import { showSection, thumbnail } from "./panel.js";
import { currentPoster, enlarge } from "./poster.js";

/** @typedef {import("./wire.js").Figure} Figure */
/** @typedef {import("./live-page.js").Connection} Connection */

/** Each figure's file, by its ID. @type {Map<number, Promise<{content: Blob, address: string} | undefined>>} */
const files = new Map();
/** The figure that is enlarged, the last that was enlarged unasked, and the models' state, a change of which brings them back. */
let enlarged = { id: 0, poster: currentPoster() }, offered = 0, state = "";

/** @param {Figure[]} figures @param {Connection} connection */
function loadFiles(figures, connection) {
  for (const [id, file] of files) {
    if (figures.some(figure => figure.id === id)) continue;
    files.delete(id);
    file.then(loaded => loaded && URL.revokeObjectURL(loaded.address));
  }
  for (const { id } of figures) {
    if (!files.has(id)) files.set(id, connection.file(`figures/${id}`).then(content => content && { content, address: URL.createObjectURL(content) }));
  }
}

/** @param {Figure} figure */
function imageOf({ id, name }) {
  const image = Object.assign(element("img"), { alt: name || "A figure" });
  files.get(id)?.then(file => { if (file && files.has(id)) image.src = file.address; });
  return image;
}

/** @param {Figure} figure */
const save = ({ id, name }) => files.get(id)?.then(file => file && download(name || "figure.png", file.content));

/** @param {Figure} figure */
function posterOf(figure) {
  const poster = { content: imageOf(figure), save: () => save(figure) };
  enlarged = { id: figure.id, poster };
  return poster;
}

/** @param {import("./wire.js").Status} status @param {import("./wire.js").Frame[]} frames @param {Connection} connection */
export function showFigures({ figures = [], controls, running, busy, rerun, failure }, frames, connection) {
  loadFiles(figures, connection);
  rebuild(showSection("figures", figures.length > 0), figures, () => figures.map(figure =>
    element("figure", thumbnail(imageOf(figure), () => posterOf(figure)), element("figcaption", element("span", figure.name), button("Save", () => save(figure), "minor")))));
  const last = figures.at(-1), before = state;
  state = JSON.stringify([controls.touched, controls.playing || frames.map(frame => frame.time)]);
  if (currentPoster() === enlarged.poster && (state !== before || !files.has(enlarged.id))) enlarge();
  // A study leaves its model at the start, with nothing to see: the lesson is in its figure.
  const ended = rerun && !running && !busy && !failure, { touched, playing, reads } = controls;
  const leftAtStart = !touched && !playing && frames.length > 0 && frames.every(frame => frame.time === 0);
  if (last && last.id !== offered && ended && leftAtStart && !reads.keyboard && !reads.clicks) {
    offered = last.id;
    enlarge(posterOf(last), false);
  }
}
