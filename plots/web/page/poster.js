// A figure, a chart or the output, enlarged in the picture's place.

import { byId } from "./dom.js";

/**
 * @typedef {object} Poster
 * @property {HTMLElement} content
 * @property {() => void} [refresh] brings the content up to date
 * @property {() => void} [save]
 */

/** @type {Poster | undefined} */
let shown;

/** Shows a poster, or with none the model again. @param {Poster} [poster] @param {boolean} asked by the viewer */
export function enlarge(poster, asked = true) {
  shown = poster;
  byId("poster").hidden = !poster;
  byId("poster").className = asked ? "asked" : "";
  byId("poster-save").hidden = !poster?.save;
  byId("poster-content").replaceChildren(...poster ? [poster.content] : []);
  refreshPoster();
}

export const currentPoster = () => shown;

export const refreshPoster = () => shown?.refresh?.();

byId("poster-save").onclick = () => shown?.save?.();
byId("poster-close").onclick = () => enlarge();
byId("poster-content").onclick = ({ target }) => (target instanceof HTMLImageElement || target instanceof HTMLCanvasElement) && enlarge();
addEventListener("keydown", event => event.key === "Escape" && enlarge());
new ResizeObserver(refreshPoster).observe(byId("poster-content"));
