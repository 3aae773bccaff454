// The picture of one model: it draws the latest frame with the painter for its kind, and knows what lies under a pixel.

import { padded } from "./axes.js";
import { CellPainter } from "./cells.js";
import { drawPath } from "./chart.js";
import { element, freshContext, setText, styled } from "./dom.js";
import { setImage } from "./panel.js";
import { recall, remember } from "./storage.js";
import { hasModel } from "./wire.js";
import { WorldPainter } from "./world.js";

/** @typedef {import("./wire.js").Frame} Frame */

/** The time in which the camera goes most of the way to its new place, in milliseconds. */
const easing = 120;

export class Viewer {
  canvas = Object.assign(element("canvas"), { role: "img", ariaLabel: "The model" });
  /** A script's figure, in place of a model. */
  figure = element("img");
  name = element("strong");
  clock = element("span");
  cells = new CellPainter();
  /** @type {Frame} */
  frame = { time: 0, clock: "", title: "" };
  /** The axes of a grid or a phase plane, as last drawn. @type {import("./axes.js").Plot | undefined} */
  plot;
  /** The part of those that the viewer has chosen: left, bottom, right, top. @type {number[] | undefined} */
  window;
  /** Whether that is on cells, or else on a phase plane. */
  windowOnCells = false;
  /** @type {number | undefined} */
  selected;
  /** Whether its key offers colours to paint with. */
  paintable = false;
  /** Whether a body is held, and whether the script is following a pointer that is here. In either case the camera stands still. */
  holding = false;
  pointing = false;
  drawnAt = 0;

  /** @param {number} place among the page's pictures @param {() => void} redraw */
  constructor(place, redraw) {
    this.redraw = redraw;
    this.bodies = new WorldPainter(redraw);
    this.camera = this.bodies.camera;
    this.element = styled("div", "pane", styled("div", "caption", this.name, this.clock),
      styled("div", "picture", this.bodies.under, this.bodies.canvas, this.canvas, this.figure), this.cells.key);
    new ResizeObserver(redraw).observe(this.canvas);
    this.keepAcrossReloads(() => `view ${place} ${location.pathname}${location.hash}`);
  }

  /** @param {() => string} name */
  keepAcrossReloads(name) {
    const { camera, ...own } = recall("sessionStorage", name()) ?? {};
    Object.assign(this, own);
    Object.assign(this.camera, camera);
    addEventListener("pagehide", () => {
      const { chosen, center, span, focus } = this.camera, { window, windowOnCells } = this;
      remember("sessionStorage", name(), { camera: { chosen, center, span, focus }, window, windowOnCells });
    });
  }

  forgetChoices() {
    this.camera.chosen.is3D = null;
    this.fit();
  }

  fit() {
    Object.assign(this.camera.chosen, { framing: false, from: null });
    this.window = undefined;
    this.redraw();
  }

  /** @param {Frame} frame */
  show(frame) {
    if (Boolean(frame.cells) !== this.windowOnCells) this.window = undefined;
    this.windowOnCells = Boolean(frame.cells);
    this.frame = frame;
  }

  /** @param {number} now @param {string} name */
  draw(now, name) {
    const { frame, camera, bodies } = this, { world, cells, path, drawing, images } = frame;
    const elapsed = Math.max(now - this.drawnAt, 1);
    this.drawnAt = now;
    setText(this.name, name);
    setText(this.clock, frame.clock);
    bodies.under.hidden = bodies.canvas.hidden = !world;
    this.figure.hidden = hasModel(frame) || !images;
    if (!this.figure.hidden) setImage(this.figure, images?.[0]);
    this.cells.showKey(cells, this.paintable);
    this.plot = undefined;
    const context = freshContext(this.canvas);
    if (world) {
      Object.assign(camera, { width: this.canvas.clientWidth || 1, height: this.canvas.clientHeight || 1 });
      if (!this.holding) camera.track(world.focus);
      if (camera.follow(world, this.holding || this.pointing ? 0 : 1 - Math.exp(-elapsed / easing))) this.redraw();
      bodies.draw(context, world, this.selected);
      if (bodies.labels.moving) this.redraw();
    } else if (cells) {
      const [left, top, right, bottom] = cells.view;
      this.plot = this.cells.draw(context, cells, this.window ?? [left, bottom, right, top], drawing);
    } else if (path) {
      const [left, right] = padded(path.limits[0], path.limits[1]), [bottom, top] = padded(path.limits[2], path.limits[3]);
      this.plot = drawPath(context, path, this.window ?? [left, bottom, right, top], drawing);
    }
    this.element.dispatchEvent(new Event("drawn"));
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
