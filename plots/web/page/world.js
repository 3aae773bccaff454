// A world's bodies, with their arrows and names.

import { Camera } from "./camera.js";
import { byId, fail, freshContext, notify, typeSize } from "./dom.js";
import { Renderer } from "./gl.js";
import { Brush, drawPrimitives, styleScale } from "./primitives.js";
import { drawLegend, drawBackdrop } from "./backdrop.js";
import { Marking, shapes } from "./shapes.js";
import { Batches } from "./batches.js";
import { css, faded, legible, theme } from "./theme.js";
import { drawTrails } from "./trails.js";
import { along, cross, dot, plus, scaled, unit } from "./vector.js";
import { Flag, flagBits, one, placeAt, vectorAt } from "./wire.js";

/** @typedef {import("./wire.js").World} World */
/** @typedef {import("./vector.js").Vector} Vector */

/** Below this radius in pixels, a plain sphere is a shaded dot. */
const largestDot = 9;
/** The least radius at which a turn is marked. */
const minMarked = 4;
const maxShadows = 300;

export class WorldPainter {
  camera = new Camera();
  batches = new Batches(this.camera);
  /** @type {Renderer | undefined} */
  renderer;
  /** Each body as last drawn: x, y and radius in pixels, and z in the camera's space. */
  marks = new Float32Array();
  ids = new Uint32Array();
  /** Where shadows fall, in the camera's space. @type {{up: Vector, level: number} | undefined} */
  floor;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    canvas.addEventListener("webglcontextlost", event => {
      event.preventDefault(); // which lets the browser restore it
      this.renderer = undefined;
    });
  }

  /** @param {CanvasRenderingContext2D} context for the text @param {World} world @param {number | undefined} selected */
  draw(context, world, selected) {
    const gl = this.canvas.getContext("webgl2");
    if (!gl) return notify("This browser has WebGL2 turned off, so it cannot draw bodies.");
    if (gl.isContextLost()) return;
    const { batches } = this, { appearance } = world, { dark } = theme();
    const scale = styleScale(), dotRadius = Math.max(0.8 * scale * world.dotRadius, 1.3);
    const layers = { under: freshContext(/** @type {HTMLCanvasElement} */ (byId("under"))), over: context };
    const arrows = new Brush(batches, layers, world.velocityStyle, scale);
    const colorOf = (/** @type {number} */ i) => legible([appearance[4 * i], appearance[4 * i + 1], appearance[4 * i + 2], 255], dark);
    const { camera } = this, height = drawBackdrop(batches, layers, world), up = unit(camera.stepToView(camera.sky));
    this.floor = height === undefined || world.ids.length > maxShadows ?
      undefined : { up, level: (height - camera.center[world.upAxis]) / camera.span };
    drawTrails(batches, world, colorOf, scale * world.trailWidth);
    drawPrimitives(batches, layers, world);
    if (this.marks.length !== 4 * world.ids.length) this.marks = new Float32Array(4 * world.ids.length);
    this.ids = /** @type {Uint32Array<ArrayBuffer>} */ (world.ids);
    for (let i = 0; i < world.ids.length; i++) {
      this.drawBody(world, i, colorOf(i), world.weights.length ? dotRadius * (0.75 + 0.6 * world.weights[i] / 255) : dotRadius);
      const velocity = vectorAt(world.velocities, i, world.arrowTime);
      if (!velocity) continue;
      const tail = camera.toView(placeAt(world, world.centers, i));
      arrows.arrow({ seen: [tail, plus(tail, camera.stepToView(velocity))] });
    }
    batches.flush(this.renderer ??= new Renderer(gl));
    this.annotate(context, world, selected);
    drawLegend(context, world.legend);
  }

  /** @param {World} world @param {number} i @param {number[]} color @param {number} dotRadius */
  drawBody(world, i, color, dotRadius) {
    const { camera, batches, marks } = this, flags = world.appearance[4 * i + 3], name = world.shapeNames[flags >> flagBits];
    const shape = shapes[name] ?? fail(`This page cannot draw the shape "${name}".`);
    const center = camera.toView(placeAt(world, world.centers, i)), scale = camera.magnification(center);
    const size = vectorAt(world.sizes, i) ?? [0, 0, 0];
    const radius = shape.reach(size) / camera.span * scale, least = name === "point" ? dotRadius : 0.75 * dotRadius;
    marks.set(camera.pixel(center), 4 * i);
    marks[4 * i + 2] = scale && Math.max(radius, least);
    marks[4 * i + 3] = center[2];
    if (scale === 0) return;

    const heading = vectorAt(world.headings, i);
    if (heading) {
      const way = unit(camera.stepToView(heading)), side = unit(Math.abs(way[2]) < 0.99 ? cross(way, along(2)) : along(0));
      const alone = radius <= least, nose = Math.max(alone ? 2 * dotRadius : 0.85 * radius, 4) / scale;
      const axes = [side, way, cross(side, way)].map(axis => scaled(axis, nose));
      batches.of("solids", "dart").solid(plus(center, way, alone ? 0 : radius / scale), axes, color);
      if (alone) return;
    }
    const x = vectorAt(world.axes, 2 * i, 1 / one), y = vectorAt(world.axes, 2 * i + 1, 1 / one),
      dent = vectorAt(world.dents, i, 1 / one);
    const marking = radius < minMarked ? Marking.none : shape.marking(x !== null);
    if (radius <= least || name === "sphere" && radius < largestDot && !dent && !marking && !(flags & Flag.hollow)) {
      if (this.floor) this.drawShadow("coarseSphere", center, [0, 1, 2].map(axis => scaled(along(axis), Math.max(radius, least) / scale)));
      return batches.dots.dot(center, Math.max(radius, least), color);
    }
    const halves = shape.halves(size), mesh = shape.mesh(radius), straight = shape.straight(size);
    const axes = (x && y ? [x, y, cross(x, y)] : [0, 1, 2].map(along))
      .map((axis, n) => camera.stepToView(axis.map((part, m) => part * halves[n] * (1 - (dent?.[m] ?? 0)))));
    if (flags & Flag.hollow) return batches.of("hollows", mesh).solid(center, axes, faded(color, 0.22), straight);
    batches.of("solids", mesh).solid(center, axes, color, straight, marking);
    if (!(flags & Flag.fixed)) this.drawShadow(mesh, center, axes, straight);
  }

  /** Presses a solid flat on the floor. Without a mark straight under a body, height cannot be told from distance.
   * @param {string} mesh @param {Vector} center @param {Vector[]} axes */
  drawShadow(mesh, center, axes, straight = 0) {
    const { floor } = this, thinness = 0.99;
    if (!floor) return;
    const pressed = axes.map(axis => plus(axis, floor.up, -thinness * dot(axis, floor.up)));
    this.batches.of("shadows", mesh).solid(plus(center, floor.up, floor.level - dot(center, floor.up)), pressed,
      [0, 0, 0, theme().dark ? 110 : 40], straight);
  }

  /** Marks the selected body, and writes names.
   * @param {CanvasRenderingContext2D} context @param {World} world @param {number | undefined} selected */
  annotate(context, world, selected) {
    const { marks } = this, em = typeSize(), colors = theme(), chosen = world.ids.indexOf(selected ?? -1);
    context.strokeStyle = context.fillStyle = css(colors.ink);
    context.lineWidth = em / 10;
    if (chosen >= 0) {
      context.beginPath();
      context.arc(marks[4 * chosen], marks[4 * chosen + 1], marks[4 * chosen + 2] + 0.3 * em, 0, 2 * Math.PI);
      context.stroke();
    }
    context.textAlign = "center";
    context.strokeStyle = css(faded(colors.paper, 0.8));
    context.lineWidth = em / 5;
    /** @type {number[][]} */
    const written = [];
    for (const [index, name] of world.labelled ? Object.entries(world.names) : []) {
      const [x, middle, radius] = marks.subarray(4 * Number(index)), y = middle - radius - 0.7 * em,
        half = context.measureText(name).width / 2;
      if (radius === 0 || written.some(other => Math.abs(other[0] - x) < other[2] + half && Math.abs(other[1] - y) < em)) continue;
      written.push([x, y, half]);
      context.strokeText(name, x, y);
      context.fillText(name, x, y);
    }
  }

  /** The id of the body at a pixel: the front one, but a small one before a large one that holds it.
   * @param {number} x @param {number} y @param {number} slack in pixels */
  pick(x, y, slack) {
    const { marks } = this;
    let best, bestScore = Infinity;
    for (let i = 0; i < this.ids.length; i++) {
      const radius = marks[4 * i + 2], distance = Math.hypot(marks[4 * i] - x, marks[4 * i + 1] - y);
      const score = distance + radius - slack * marks[4 * i + 3];
      if (radius > 0 && distance <= radius + slack && score < bestScore) [best, bestScore] = [this.ids[i], score];
    }
    return best;
  }
}
