// The pictures of the models, side by side, with their heading and their charts.

import { byId, setText } from "./dom.js";
import { downloadCanvases, downloadImage } from "./download.js";
import { watchGestures } from "./gestures.js";
import { showCharts, showImages } from "./panel.js";
import { currentPoster, refreshPoster } from "./poster.js";
import { watchTheme } from "./theme.js";
import { Viewer } from "./viewer.js";
import { hasModel } from "./wire.js";

/** @typedef {import("./wire.js").Frame} Frame */

export class Panes {
  /** One for each place. One that is not in use keeps its camera. @type {Viewer[]} */
  viewers = [];
  /** @type {Frame[]} */
  frames = [];
  /** A name for each frame's model, if there are several. @type {string[]} */
  names = [];
  /** For a model that has none. */
  title = "";
  /** @type {Promise<void> | undefined} */
  pending;

  /** @param {(viewer: Viewer) => import("./gestures.js").Tool} toolFor */
  constructor(toolFor) {
    this.toolFor = toolFor;
    const observer = new ResizeObserver(() => this.redraw());
    for (const id of ["panes", "charts"]) observer.observe(byId(id));
    watchTheme(() => this.redraw());
    byId("fit").onclick = () => this.viewers.forEach(viewer => viewer.fit());
    byId("depth").onclick = () => {
      const is3D = !this.firstWorld?.camera.is3D;
      for (const viewer of this.viewers) {
        viewer.camera.chosen.is3D = is3D;
        viewer.fit();
      }
    };
    byId("save").onclick = () => this.save();
  }

  get firstWorld() { return this.viewers.find((_, i) => this.frames[i]?.world); }

  /** Resolves once they are drawn. @param {Frame[]} frames */
  show(frames) {
    this.frames = frames;
    frames.forEach((frame, i) => {
      if (!this.viewers[i]) {
        this.viewers[i] = new Viewer(i, () => this.redraw());
        watchGestures(this.viewers[i], this.toolFor(this.viewers[i]));
        byId("panes").append(this.viewers[i].element);
      }
      this.viewers[i].show(frame);
    });
    this.viewers.forEach((viewer, i) => { viewer.element.hidden = i >= frames.length; });
    byId("panes").classList.toggle("several", frames.length > 1);
    return this.redraw();
  }

  redraw() {
    return this.pending ??= new Promise(requestAnimationFrame).then(now => {
      this.pending = undefined;
      this.draw(now);
    });
  }

  /** @param {number} now */
  draw(now) {
    const { frames } = this, only = frames.length === 1 ? frames[0] : undefined;
    const nameOf = (/** @type {number} */ i) => this.names[i] ?? frames[i].title;
    document.title = only?.title || this.title || "simsh";
    setText(byId("title"), document.title);
    setText(byId("clock"), only?.clock ?? "");
    showImages(frames.flatMap(frame => hasModel(frame) ? frame.images ?? [] : []));
    showCharts(frames.flatMap(({ charts = [] }, i) => only ? charts : charts.map(chart => ({ ...chart, name: `${nameOf(i)}: ${chart.name}` }))));
    frames.forEach((_, i) => this.viewers[i].draw(now, nameOf(i)));
    byId("depth").hidden = !this.firstWorld;
    setText(byId("depth"), this.firstWorld?.camera.is3D ? "2D" : "3D");
    refreshPoster();
  }

  /** Saves what is in the picture's place. */
  save() {
    const [first] = this.frames, poster = currentPoster();
    if (poster?.save) return poster.save();
    if (first?.images && !hasModel(first)) return downloadImage(first.images[0]);
    this.draw(performance.now());
    downloadCanvases(document.title, byId("panes"));
  }
}
