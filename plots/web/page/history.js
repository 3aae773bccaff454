// Completes a replay's frames. To keep the file small, each holds only what is new of a trail or a path.

import { recoloredImages } from "./scale.js";
import { minus, plus } from "./vector.js";
import { placeAt } from "./wire.js";

/** @typedef {import("./wire.js").Frame} Frame */
/** @typedef {import("./wire.js").World} World */

const pathPoints = 2000, trailPoints = 60000, outputLetters = 64_000;

/** Gives every frame the geometries of all, since each is sent only once. @param {Frame[]} frames */
export function shareGeometries(frames) {
  const all = {};
  for (const { world } of frames) {
    if (world) world.geometries = Object.assign(all, world.geometries);
  }
}

/** The frame at an index, in the last frame's bounds, which hold the whole motion.
 * @param {Frame[]} frames @param {number} index @returns {Frame} */
export function frameAt(frames, index) {
  const { world, cells, path, drawing } = frames[index], last = frames[frames.length - 1];
  const charts = last.charts?.map(chart => ({ ...chart, reading: chart.readings.subarray(2 * index, 2 * index + 2) }));
  const whole = { ...frames[index], charts, printed: outputAt(frames, index) };
  if (world && last.world) {
    const { view, upAxis, arrowTime, legend, focus } = last.world, [low, high] = last.world.bounds;
    const shift = world.focus && focus ? minus(world.focus, focus) : [0, 0, 0];
    whole.world = { ...world, bounds: [plus(low, shift), plus(high, shift)], view, upAxis, arrowTime, legend,
      forces: last.world.forces && { ...world.forces ?? { ...last.world.forces, headers: new Uint32Array() }, scale: last.world.forces.scale },
      primitives: { ...rescaled(world.primitives, last.world.primitives), images: recoloredImages(world, last.world) },
      ...trailsAt(frames, index, world) };
  }
  if (drawing) whole.drawing = rescaled(drawing, last.drawing);
  if (cells && last.cells) whole.cells = { ...cells, view: last.cells.view, scale: last.cells };
  if (path && last.path) whole.path = { ...path, limits: last.path.limits, ...pathAt(frames, index) };
  return whole;
}

/** The latest whole lines that have been printed by a frame. @param {Frame[]} frames @param {number} index */
function outputAt(frames, index) {
  let text = "";
  for (let i = index; i >= 0 && text.length <= outputLetters; i--) text = (frames[i].printed ?? "") + text;
  return text.length > outputLetters ? `… (earlier output is left out)${text.slice(text.indexOf("\n", text.length - outputLetters))}` : text;
}

/** Gives fields the last frame's scale, which suits the whole run.
 * @param {import("./wire.js").Primitives} primitives @param {import("./wire.js").Primitives | undefined} last */
function rescaled(primitives, last) {
  return { ...primitives, fullStrengths: primitives.fullStrengths.map((own, i) => last?.fullStrengths[i] ?? own) };
}

/** @param {Frame[]} frames @param {number} index */
function pathAt(frames, index) {
  /** @type {import("./wire.js").Path[]} */
  const parts = [];
  for (let i = index, count = 0; count < pathPoints; i--) {
    const path = frames[i]?.path;
    if (!path) break;
    parts.unshift(path);
    count += path.x.length;
    if (!path.continues) break;
  }
  return { x: Float64Array.from(parts.flatMap(part => [...part.x])), y: Float64Array.from(parts.flatMap(part => [...part.y])) };
}

/** The place of an id among ids, which is usually the one that it had in the next frame.
 * @param {Uint32Array} ids @param {number} id @param {number} guess */
const find = (ids, id, guess) => ids[guess] === id ? guess : ids.indexOf(id);

/** The trail that a body already had in the first frame, newest first. @param {World} first @param {number} body */
function earlierTrail(first, body) {
  const places = [], pieces = first.trailPieces;
  for (let i = 0, start = 0; i < pieces.length; start += pieces[i + 1], i += 2) {
    for (let n = 0; pieces[i] === body && n < pieces[i + 1]; n++) places.push(placeAt(first, first.trails, start + n));
  }
  return places.reverse();
}

/** @param {Frame[]} frames @param {number} index @param {World} world */
function trailsAt(frames, index, world) {
  /** @type {number[]} */
  const trails = [], pieces = /** @type {number[]} */ ([]);
  const trailed = world.trailSpans.filter(span => span > 0).length, { walls, origin } = world;
  const crossesSeam = (/** @type {number[]} */ a, /** @type {number[]} */ b) =>
    world.wraps && a.some((x, axis) => Math.abs(x - b[axis]) > (walls[axis + 3] - walls[axis] || Infinity) / 2);
  world.trailSpans.forEach((span, body) => {
    const places = [], most = Math.max(trailPoints / trailed, 16);
    const stride = Math.ceil(Math.min(index, span / (frames[1]?.time - frames[0].time)) / most) || 1;
    for (let n = index, at = body; n >= 0 && span > 0 && frames[index].time - frames[n].time <= span; n -= n % stride || stride) {
      const then = /** @type {World} */ (frames[n].world);
      at = find(then.ids, world.ids[body], at);
      if (at < 0) break;
      places.push(placeAt(then, then.centers, at));
      if (n > 0) continue;
      const earlier = earlierTrail(then, at), kept = 1 - (frames[index].time - frames[0].time) / span;
      for (const place of earlier.slice(0, earlier.length * kept)) places.push(place);
    }
    places.reverse().forEach((place, n, all) => {
      if (n === 0 || crossesSeam(place, all[n - 1])) pieces.push(body, 0);
      pieces[pieces.length - 1]++;
      trails.push(place[0] - origin[0], place[1] - origin[1], place[2] - origin[2]);
    });
  });
  return { trails: Float32Array.from(trails), trailPieces: Uint32Array.from(pieces) };
}
