// The main picture: it draws the latest frame with the painter for its kind, and knows what lies under a pixel.

import { padded } from "./axes.js";
import { CellPainter } from "./cells.js";
import { drawPath } from "./chart.js";
import { byId, freshContext, setText } from "./dom.js";
import { showCharts, showImages } from "./panel.js";
import { watchTheme } from "./theme.js";
import { WorldPainter } from "./world.js";

/** @typedef {import("./wire.js").Frame} Frame */

/** The time in which the camera goes most of the way to its new place, in milliseconds. */
const easing = 120;

export class Viewer {
  canvas = /** @type {HTMLCanvasElement} */ (byId("flat"));
  bodies = new WorldPainter(/** @type {HTMLCanvasElement} */ (byId("solid")));
  camera = this.bodies.camera;
  cells = new CellPainter();
  /** @type {Frame} */
  frame = { time: 0, clock: "", title: "" };
  /** The axes of a grid or a phase plane, as last drawn. @type {import("./axes.js").Plot | undefined} */
  plot;
  /** The part of those that the viewer has chosen: left, bottom, right, top. @type {number[] | undefined} */
  window;
  /** @type {number | undefined} */
  selected;
  /** Whether a body is held. The camera then stands still, as it does while a script follows the pointer. */
  holding = false;
  /** @type {Promise<void> | undefined} */
  pending;
  drawnAt = 0;

  constructor() {
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    watchTheme(() => this.redraw());
    byId("fit").onclick = () => this.fit();
    byId("depth").onclick = () => {
      this.camera.chosen.is3D = !this.camera.is3D;
      this.fit();
    };
  }

  fit() {
    Object.assign(this.camera.chosen, { framing: false, from: null });
    this.window = undefined;
    this.redraw();
  }

  /** Resolves once the frame is drawn. @param {Frame} frame */
  show(frame) {
    if (!frame.cells !== !this.frame.cells) this.window = undefined;
    this.frame = frame;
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
    const { frame, camera } = this, { world, cells, path, drawing, images = [] } = frame, context = freshContext(this.canvas);
    const elapsed = Math.max(now - this.drawnAt, 1);
    this.drawnAt = now;
    document.title = frame.title || "simsh";
    setText(byId("title"), frame.title || "simsh");
    setText(byId("clock"), frame.clock);
    byId("under").hidden = byId("solid").hidden = byId("depth").hidden = !world;
    this.cells.showKey(cells, frame.controls !== undefined);
    this.plot = undefined;
    if (world) {
      Object.assign(camera, { width: this.canvas.clientWidth || 1, height: this.canvas.clientHeight || 1 });
      const still = this.holding || frame.controls?.followsPointer && this.canvas.matches(":hover");
      if (!this.holding) camera.track(world.focus);
      if (camera.follow(world, still ? 0 : 1 - Math.exp(-elapsed / easing))) this.redraw();
      setText(byId("depth"), camera.is3D ? "2D" : "3D");
      this.bodies.draw(context, world, this.selected);
      if (this.bodies.labels.moving) this.redraw();
    } else if (cells) {
      const [left, top, right, bottom] = cells.view;
      this.plot = this.cells.draw(context, cells, this.window ?? [left, bottom, right, top], drawing);
    } else if (path) {
      const [left, right] = padded(path.limits[0], path.limits[1]), [bottom, top] = padded(path.limits[2], path.limits[3]);
      this.plot = drawPath(context, path, this.window ?? [left, bottom, right, top], drawing);
    }
    showImages(images, !(world ?? cells ?? path));
    showCharts(frame.charts ?? [], frame.time);
  }

  /** The place in the model under a pixel. @param {number[]} pixel @param {number[]} [level] a place that is as far away */
  placeAt([x, y], level) {
    const { camera } = this;
    if (this.plot) return this.plot.valuesAt(x, y);
    if (camera.span === 0) return [0, 0, 0];
    return camera.placeAt(x, y, level ?? (camera.is3D ? camera.center : [0, 0, 0]));
  }

  /** Moves the picture by some pixels, and magnifies it about one.
   * @param {number[]} shift @param {number} factor @param {number[]} about */
  move(shift, factor, about) {
    const { plot } = this;
    if (plot) {
      const held = plot.valuesAt(about[0] - shift[0], about[1] - shift[1]), here = plot.valuesAt(about[0], about[1]);
      [plot.xs, plot.ys] = [plot.xs, plot.ys].map((ends, axis) => ends.map(end => held[axis] + (end - here[axis]) / factor));
      this.window = [plot.xs[0], plot.ys[0], plot.xs[1], plot.ys[1]];
    } else if (this.frame.world) {
      this.camera.move(shift, factor, about);
    }
    this.redraw();
  }
}
