// Where a world is seen from. In the camera's own space x is right, y is up, z is towards the viewer, and 1 is half
// the picture's height. Places become that space in 64 bits, so the GPU's 32 suffice for atoms and galaxies alike.

import { along, between, clamp, cross, dot, length, minus, plus, scaled, unit } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Vector */

/** The eye's distance in 3D. */
const eye = 4;

/** The axes across and up. @type {Record<string, number[]>} */
const flatViews = { xy: [0, 1], xz: [0, 2], yz: [1, 2] };

export class Camera {
  center = [0, 0, 0];
  /** The length that half the height covers; 0 until there is something to see. */
  span = 0;
  width = 1;
  height = 1;
  right = along(0);
  up = along(1);
  back = along(2);
  axes = flatViews.xy;
  is3D = false;
  /** The viewer's own choices: 3D or flat, the side to look from, and whether they have zoomed or panned. */
  chosen = { is3D: /** @type {boolean | null} */ (null), from: /** @type {Vector | null} */ (null), framing: false };
  sky = along(1);
  /** Where the followed body was when last drawn. @type {Vector | undefined} */
  focus;

  get perspective() { return this.is3D ? 1 / eye : 0; }

  /** Moves with a followed body at once, however the viewer has panned or zoomed. @param {Vector | undefined} focus */
  track(focus) {
    if (focus && this.focus) this.center = plus(this.center, minus(focus, this.focus));
    this.focus = focus;
  }

  /** Turns to a world and moves a share of the way to holding all of it. Returns whether there is further to go.
   * @param {import("./wire.js").World} world @param {number} share */
  follow(world, share) {
    const [low, high] = world.bounds, sides = minus(high, low);
    this.is3D = this.chosen.is3D ?? world.view === "3d";
    this.axes = flatViews[world.view] ?? flatViews.xy;
    if (this.is3D) {
      this.sky = along(world.upAxis);
      const usual = plus(plus(scaled(along(0), 0.4), cross(along(0), this.sky), 0.83), this.sky, world.upAxis === 2 ? 0.6 : 0.37);
      this.back = unit(this.chosen.from ?? (length(world.from) ? world.from : usual));
      this.right = length(cross(this.sky, this.back)) ? unit(cross(this.sky, this.back)) : along(0);
      this.up = cross(this.back, this.right);
    } else {
      [this.right, this.up] = this.axes.map(along);
      this.back = cross(this.right, this.up);
    }
    if (this.chosen.framing) return false;

    const reach = (/** @type {Vector} */ direction) => dot(sides, direction.map(Math.abs)) / 2;
    const fitted = Math.max(reach(this.up), reach(this.right) * this.height / this.width) || length(sides) || 1;
    const span = this.is3D ? 1.05 * (fitted + 0.6 * reach(this.back) / eye) / (world.zoom || 1) : 1.14 * fitted;
    // Spare height goes to the sky, and not under a floor.
    const middle = between(low, high, 0.5), floored = !this.is3D && world.planes?.some(([, normal]) => dot(normal, this.up) === 1);
    const center = floored && !world.focus ? plus(middle, this.up, Math.max(0.7 * span - reach(this.up), 0)) : middle;
    const way = Math.abs(Math.log(span / this.span)) + length(minus(center, this.center)) / span;
    const leap = 3, near = 0.003;
    if (share > 0 && (way > leap || way < near) || this.span === 0) share = 1;
    this.span += share * (span - this.span);
    this.center = share === 1 ? center : between(this.center, center, share);
    // Easing must not let a fast body outrun the picture.
    const behind = minus(center, this.center),
      lag = Math.max(Math.abs(dot(behind, this.up)), Math.abs(dot(behind, this.right)) * this.height / this.width);
    if (share > 0) this.span = Math.max(this.span, 0.95 * span + 1.1 * lag);
    return share > 0 && share < 1;
  }

  /** A step in the world, in the camera's space. @param {Vector} step */
  stepToView(step) { return [dot(step, this.right) / this.span, dot(step, this.up) / this.span, dot(step, this.back) / this.span]; }

  /** A place in the world, in the camera's space. @param {Vector} place */
  toView(place) { return this.stepToView(minus(place, this.center)); }

  /** Pixels for a unit of the camera's space at a place in it; 0 behind the eye. @param {Vector} seen */
  magnification(seen) {
    const distance = 1 - seen[2] * this.perspective, nearest = 0.03;
    return distance > nearest ? this.height / 2 / distance : 0;
  }

  /** @param {Vector} seen */
  pixel(seen) {
    const scale = this.magnification(seen);
    return [this.width / 2 + seen[0] * scale, this.height / 2 - seen[1] * scale];
  }

  /** The place under a pixel that is as far away as another. @param {number} x @param {number} y @param {Vector} level */
  placeAt(x, y, level) {
    const seen = this.toView(level), scale = this.span / (this.magnification(seen) || this.height);
    return plus(plus(level, this.right, (x - this.width / 2) * scale - seen[0] * this.span), this.up,
      (this.height / 2 - y) * scale - seen[1] * this.span);
  }

  /** Moves the picture by some pixels, and magnifies it about one.
   * @param {number[]} shift @param {number} factor @param {number[]} about */
  move([dx, dy], factor, [x, y]) {
    const held = this.placeAt(x - dx, y - dy, this.center);
    this.span = clamp(this.span / factor, 1e-100, 1e100);
    this.center = plus(this.center, minus(held, this.placeAt(x, y, this.center)));
    this.chosen.framing = true;
  }

  /** @param {number[]} shift in pixels */
  orbit([dx, dy]) {
    const radians = 3 / this.height, steepest = 1.55, level = cross(this.right, this.sky);
    const elevation = clamp(Math.asin(clamp(dot(this.back, this.sky), -1, 1)) + dy * radians, -steepest, steepest);
    const heading = plus(scaled(level, Math.cos(dx * radians)), this.right, -Math.sin(dx * radians));
    this.back = this.chosen.from = plus(scaled(heading, Math.cos(elevation)), this.sky, Math.sin(elevation));
    this.right = unit(cross(this.sky, this.back));
  }
}
