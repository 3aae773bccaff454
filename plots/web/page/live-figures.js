// The figures that a script has saved. One of them can take the picture's place.

import { byId, element, rebuild } from "./dom.js";
import { reveal } from "./panel.js";

/** @typedef {{id: number, name: string}} Figure */

/** The figure that was last enlarged unasked, and the model's state, a change of which brings the model back. */
let offered = 0, state = "";

/** @param {Figure} figure */
const image = ({ id, name }) => Object.assign(element("img"), { src: `figures/${id}`, alt: name || "A figure" });

/** Shows a figure large, or with none the model again. @param {Figure} [figure] */
export function enlarge(figure) {
  const poster = byId("poster");
  poster.hidden = !figure;
  poster.replaceChildren(...figure ? [image(figure)] : []);
}

/** @param {import("./wire.js").Frame} frame */
export function showFigures({ figures = [], controls, time }) {
  rebuild(reveal("figures", figures.length > 0), figures, () => figures.map(figure =>
    Object.assign(element("button", Object.assign(image(figure), { alt: "" }), figure.name),
      { title: "Enlarge", onclick: () => enlarge(figure) })));
  const last = figures.at(-1), before = state;
  state = controls?.playing ? "playing" : `paused at ${time}`;
  if (!last || state !== before) enlarge();
  // A study leaves its model at the start, with nothing to see: the lesson is in its figure.
  if (last && last.id !== offered && controls?.rerun && !controls.playing && time === 0) {
    offered = last.id;
    enlarge(last);
  }
}
