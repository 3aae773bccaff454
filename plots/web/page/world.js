// A world's bodies, with their arrows and names.

import { Camera } from "./camera.js";
import { element, freshContext, whenVisible, typeSize } from "./dom.js";
import { drawForces } from "./forces.js";
import { Renderer } from "./gl.js";
import { LabelPlacer, Obstacles } from "./labels.js";
import { Brush, drawPrimitives, styleScale } from "./primitives.js";
import { drawLegend, drawBackdrop } from "./backdrop.js";
import { Marking } from "./shapes.js";
import { convexHull, silhouettesOf } from "./silhouette.js";
import { facesOf, shapeNamed, solidsOf, verticesOf } from "./solids.js";
import { Batches } from "./batches.js";
import { css, faded, legible, theme } from "./theme.js";
import { drawTrails } from "./trails.js";
import { along, cross, dot, plus, scaled, unit } from "./vector.js";
import { Flag, flagBits, placeAt, vectorAt } from "./wire.js";

/** @typedef {import("./wire.js").World} World */
/** @typedef {import("./vector.js").Vector} Vector */

/** Below this radius in pixels, a plain sphere is a shaded dot. */
const largestDot = 9;
/** The least radius at which a turn is marked. */
const minMarked = 4;
const maxShadows = 300, hollowOpacity = 0.22;
/** Milliseconds for the GPU to come back. */
const retryDelay = 300;

const shadowColor = () => [0, 0, 0, theme().dark ? 110 : 40];

export class WorldPainter {
  camera = new Camera();
  batches = new Batches(this.camera);
  labels = new LabelPlacer();
  /** @type {Renderer | undefined} */
  renderer;
  /** Each body as last drawn: x, y and radius in pixels, and z in the camera's space. */
  marks = new Float32Array();
  /** Which of them were drawn as dots. */
  dotted = new Uint8Array();
  /** @type {World | undefined} */
  world;
  /** Where shadows fall, in the camera's space. @type {{up: Vector, level: number} | undefined} */
  floor;

  /** For what lies under the bodies. */
  under = element("canvas");
  canvas = this.newCanvas();

  /** @param {() => void} redraw */
  constructor(redraw) { this.redraw = redraw; }

  /** A canvas that has lost its context is replaced, since a browser may never restore it. */
  newCanvas() {
    const canvas = element("canvas");
    canvas.addEventListener("webglcontextlost", () => {
      this.renderer = undefined;
      this.canvas = this.newCanvas();
      canvas.replaceWith(this.canvas);
      setTimeout(() => whenVisible(document.body).then(this.redraw), retryDelay);
    });
    return canvas;
  }

  /** @param {CanvasRenderingContext2D} context for the text @param {World} world @param {number | undefined} selected */
  draw(context, world, selected) {
    const gl = this.canvas.getContext("webgl2");
    if (!gl) {
      Object.assign(context, { fillStyle: css(theme().ink), textAlign: "center" });
      context.fillText("This browser has WebGL2 turned off, so it cannot draw bodies.", this.camera.width / 2, this.camera.height / 2, this.camera.width);
      return;
    }
    if (gl.isContextLost()) return;
    const { batches } = this, { appearance } = world, { dark } = theme();
    const scale = styleScale(), dotRadius = Math.max(0.8 * scale * world.dotRadius, 1.3);
    /** @type {import("./primitives.js").Layers} */
    const layers = { under: freshContext(this.under), over: context, texts: [] };
    const arrows = new Brush(batches, layers, world.velocityStyle, scale);
    const colorOf = (/** @type {number} */ i) => legible([appearance[4 * i], appearance[4 * i + 1], appearance[4 * i + 2], 255], dark);
    const { camera } = this, height = drawBackdrop(batches, layers, world), up = unit(camera.stepToView(camera.sky));
    this.floor = height === undefined || world.ids.length > maxShadows ?
      undefined : { up, level: (height - camera.center[world.upAxis]) / camera.span };
    drawTrails(batches, world, colorOf, scale * world.trailWidth);
    drawPrimitives(batches, layers, world.primitives);
    if (this.marks.length !== 4 * world.ids.length) this.marks = new Float32Array(4 * world.ids.length);
    this.dotted = new Uint8Array(world.ids.length).fill(1);
    this.world = world;
    for (let i = 0; i < world.ids.length; i++) {
      this.drawBody(world, i, colorOf(i), world.weights.length ? dotRadius * (0.75 + 0.6 * world.weights[i] / 255) : dotRadius);
      const velocity = vectorAt(world.velocities, i, world.arrowTime);
      if (!velocity) continue;
      const tail = camera.toView(placeAt(world, world.centers, i));
      arrows.arrow({ seen: [tail, plus(tail, camera.stepToView(velocity))] });
    }
    this.markSelected(context, world.ids.indexOf(selected ?? -1));
    const forces = drawForces(layers, camera, world);
    this.drawLabels(layers, world, [...forces.labels, ...this.names(world)], forces.arrows);
    this.renderer ??= new Renderer(gl);
    this.renderer.unlit = world.flat;
    batches.flush(this.renderer);
    drawLegend(context, world.legend);
  }

  /** @param {World} world @param {number} i @param {number[]} color @param {number} dotRadius */
  drawBody(world, i, color, dotRadius) {
    const { camera, batches, marks } = this, flags = world.appearance[4 * i + 3], name = world.shapeNames[flags >> flagBits];
    const shape = shapeNamed(name);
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
    const rotates = vectorAt(world.axes, 2 * i) !== null;
    const plainSphere = name === "sphere" && !vectorAt(world.dents, i) && !(rotates && radius >= minMarked) && !(flags & Flag.hollow);
    if (radius <= least || plainSphere && radius < largestDot) {
      if (this.floor) this.drawShadow("coarseSphere", center, [0, 1, 2].map(axis => scaled(along(axis), Math.max(radius, least) / scale)));
      return batches.dots.dot(center, Math.max(radius, least), color);
    }
    this.dotted[i] = 0;
    solidsOf(world, i, camera).forEach((solid, n) => {
      // In a flat picture a later part lies over an earlier one, however thick that is drawn.
      const partSpacing = 0.04;
      if (world.flat && !camera.is3D) solid.center = plus(solid.center, along(2), n * partSpacing * radius / scale);
      if (solid.geometry) return this.drawFaces(solid, solid.geometry, color, flags);
      const reach = solid.shape.reach(solid.size) / camera.span * scale, mesh = solid.shape.mesh(reach), straight = solid.shape.straight(solid.size);
      if (flags & Flag.hollow) return batches.of("hollows", mesh).solid(solid.center, solid.axes, faded(color, hollowOpacity), straight);
      const marking = reach < minMarked ? Marking.none : solid.shape.marking(rotates, world.flat);
      batches.of("solids", mesh).solid(solid.center, solid.axes, color, straight, marking);
      if (!(flags & Flag.fixed)) this.drawShadow(mesh, solid.center, solid.axes, straight);
    });
  }

  /** Draws a polygon or a hull. All such faces go in one batch, so many unlike bodies cost no more than many like ones.
   * @param {import("./solids.js").Solid} solid @param {import("./wire.js").Geometry} geometry @param {number[]} color @param {number} flags */
  drawFaces(solid, geometry, color, flags) {
    const { batches, floor } = this, { plate } = solid.shape, vertices = verticesOf(solid, geometry), hollow = flags & Flag.hollow;
    const faces = facesOf(geometry), batch = batches.of(hollow ? "hollows" : "solids", "faces");
    if (plate && this.camera.is3D) faces.push(...faces.map(face => face.toReversed()));
    for (const face of faces) {
      const corners = face.map(corner => vertices[corner]);
      // The seams between a plate's pieces join vertices that are not neighbours.
      const isEdge = (/** @type {number} */ n) => !plate || [1, vertices.length - 1].includes(Math.abs(face[n] - face[(n + 1) % face.length]));
      batch.face(corners, hollow ? faded(color, hollowOpacity) : color, isEdge);
      if (!floor || flags & (Flag.hollow | Flag.fixed)) continue;
      const pressed = corners.map(corner => plus(corner, floor.up, floor.level - dot(corner, floor.up)));
      batches.of("shadows", "faces").face(pressed, shadowColor(), () => false);
    }
  }

  /** Presses a solid flat on the floor. Without a mark straight under a body, height cannot be told from distance.
   * @param {string} mesh @param {Vector} center @param {Vector[]} axes */
  drawShadow(mesh, center, axes, straight = 0) {
    const { floor } = this, thinness = 0.99;
    if (!floor) return;
    const pressed = axes.map(axis => plus(axis, floor.up, -thinness * dot(axis, floor.up)));
    this.batches.of("shadows", mesh).solid(plus(center, floor.up, floor.level - dot(center, floor.up)), pressed, shadowColor(), straight);
  }

  /** @param {CanvasRenderingContext2D} context @param {number} chosen a body's index, or -1 */
  markSelected(context, chosen) {
    if (chosen < 0) return;
    const { marks } = this, em = typeSize();
    context.strokeStyle = css(theme().ink);
    context.lineWidth = em / 10;
    context.beginPath();
    context.arc(marks[4 * chosen], marks[4 * chosen + 1], marks[4 * chosen + 2] + 0.3 * em, 0, 2 * Math.PI);
    context.stroke();
  }

  /** What a body covered when last drawn. @param {World} world @param {number} i @returns {import("./silhouette.js").Silhouette[]} */
  silhouettes(world, i) {
    const [x, y, radius] = this.marks.subarray(4 * i, 4 * i + 3);
    if (!(radius > 0)) return [];
    if (this.dotted[i]) return [{ corners: [[x, y]], radius }];
    return solidsOf(world, i, this.camera).flatMap(solid => silhouettesOf(solid, this.camera));
  }

  /** One silhouette round all of a body. @param {World} world @param {number} i */
  outline(world, i) {
    const pieces = this.silhouettes(world, i), sides = 12;
    if (pieces.length === 1) return pieces[0];
    const rims = pieces.flatMap(({ corners, radius }) => corners.flatMap(([x, y]) => Array.from({ length: radius ? sides : 1 },
      (_, n) => [x + radius * Math.cos(2 * Math.PI * n / sides), y + radius * Math.sin(2 * Math.PI * n / sides)])));
    return { corners: convexHull(rims), radius: 0 };
  }

  /** @param {World} world @returns {import("./labels.js").Label[]} */
  names(world) {
    return Object.entries(world.labelled ? world.names : {}).map(([index, text]) => {
      const i = Number(index);
      return { key: world.ids[i], text, subject: this.outline(world, i), side: -Math.PI / 2 };
    }).filter(({ subject }) => subject.corners.length > 0);
  }

  /** It reads the lines from the batches, so it comes before they are flushed.
   * @param {import("./primitives.js").Layers} layers @param {World} world @param {import("./labels.js").Label[]} labels
   * @param {number[][][]} arrows the ends of more lines, in pixels */
  drawLabels({ over: context, texts }, world, labels, arrows) {
    this.labels.moving = false;
    if (labels.length === 0) return;
    const { camera } = this, em = typeSize(), colors = theme(), obstacles = new Obstacles(camera.width, camera.height, texts);
    this.batches.eachLine((from, to) => obstacles.addLine(from, to));
    for (const [from, to] of arrows) obstacles.addLine(from, to);
    for (let i = 0; i < world.ids.length; i++) {
      if (!(world.appearance[4 * i + 3] & Flag.hollow)) this.silhouettes(world, i).forEach(piece => obstacles.addBody(piece));
    }
    Object.assign(context, { textAlign: "center", strokeStyle: css(faded(colors.paper, 0.8)), lineWidth: em / 5 });
    this.labels.place(labels, obstacles, text => [context.measureText(text).width + em / 4, em]).forEach((box, i) => {
      if (!box) return;
      const x = (box[0] + box[2]) / 2, y = (box[1] + box[3]) / 2;
      context.fillStyle = css(labels[i].color ?? colors.ink);
      context.strokeText(labels[i].text, x, y);
      context.fillText(labels[i].text, x, y);
    });
  }
}
