// The batches of one picture of a world, and the order in which they are drawn.

import { Batch } from "./gl.js";
import { between } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Vector */

export class Batches {
  ground = new Batch();
  rules = new Batch();
  lines = new Batch();
  overlay = new Batch();
  dots = new Batch();
  /** By the name of the mesh, or "faces". @type {Record<string, Batch>} */
  solids = {};
  /** @type {Record<string, Batch>} */
  shadows = {};
  /** @type {Record<string, Batch>} */
  hollows = {};

  /** @param {import("./camera.js").Camera} camera */
  constructor(camera) { this.camera = camera; }

  /** The batch of a mesh, made when it is first needed. @param {"solids" | "shadows" | "hollows"} group @param {string} mesh */
  of(group, mesh) { return this[group][mesh] ??= new Batch(); }

  /** Adds the part of a line, in the camera's space, that lies before the eye.
   * @param {Vector} from @param {Vector} to @param {number} width @param {number[]} color */
  viewLine(from, to, width, color, batch = this.lines) {
    const limit = 0.95 / this.camera.perspective;
    if (from[2] > limit && to[2] > limit) return;
    if (from[2] > limit) from = between(from, to, (limit - from[2]) / (to[2] - from[2]));
    if (to[2] > limit) to = between(from, to, (limit - from[2]) / (to[2] - from[2]));
    batch.line(from, to, width, color);
  }

  /** Adds a line through places in the world. @param {Vector[]} places @param {number} width @param {number[]} color */
  line(places, width, color, batch = this.lines) {
    const seen = places.map(place => this.camera.toView(place));
    for (let i = 1; i < seen.length; i++) this.viewLine(seen[i - 1], seen[i], width, color, batch);
  }

  /** Visits the ends, in pixels, of the lines that have yet to be drawn. @param {(from: number[], to: number[]) => void} visit */
  eachLine(visit) {
    const numbersInLine = 12;
    for (const { data, used } of this.camera.is3D ? [this.lines, this.overlay] : [this.lines, this.overlay, this.rules]) {
      const pixel = (/** @type {number} */ i) => this.camera.pixel([data[i], data[i + 1], data[i + 2]]);
      for (let i = 0; i < used; i += numbersInLine) visit(pixel(i), pixel(i + 4));
    }
  }

  /** @param {import("./gl.js").Renderer} renderer */
  flush(renderer) {
    const { is3D } = this.camera, behind = { hides: false, hidden: false };
    renderer.begin(this.camera);
    renderer.draw("box", this.ground, behind);
    renderer.draw("lines", this.rules, behind);
    for (const [mesh, batch] of Object.entries(this.shadows)) renderer.draw(mesh, batch, behind);
    if (!is3D) renderer.draw("lines", this.lines, behind);
    for (const [mesh, batch] of Object.entries(this.solids)) renderer.draw(mesh, batch);
    renderer.draw("dots", this.dots, { hides: is3D, hidden: is3D });
    renderer.draw("lines", this.lines, { hides: false });
    renderer.draw("lines", this.overlay, behind);
    for (const [mesh, batch] of Object.entries(this.hollows)) renderer.draw(mesh, batch, { hides: false });
  }
}
