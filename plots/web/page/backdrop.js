// What surrounds the bodies: the grid, walls, planes and legend.

import { formatNumber, roundStep, ticks } from "./axes.js";
import { typeSize } from "./dom.js";
import { css, faded, legible, theme } from "./theme.js";
import { along, between, cross, dot, length, minus, plus, scaled, perpendiculars, unit } from "./vector.js";

/** @typedef {import("./wire.js").World} World */
/** @typedef {import("./batches.js").Batches} Batches */
/** @typedef {import("./primitives.js").Layers} Layers */

/** Draws the backdrop, and returns the height of the floor in 3D, if there is one.
 * @param {Batches} batches @param {Layers} layers @param {World} world */
export function drawBackdrop(batches, layers, world) {
  const context = layers.over;
  context.fillStyle = css(theme().quiet);
  context.textBaseline = "middle";
  const floor = batches.camera.is3D ? drawGround3D(batches, context, world) : drawFlatGround(batches, layers, world);
  drawWalls(batches, world);
  return floor;
}

/** @param {Batches} batches @param {Layers} layers @param {World} world */
function drawFlatGround(batches, { under, over: context }, world) {
  const { camera } = batches, { width, height, axes: [across, up] } = camera, em = typeSize(), colors = theme();
  const low = camera.placeAt(0, height, camera.center), high = camera.placeAt(width, 0, camera.center);
  const step = roundStep(6 * em * 2 * camera.span / height);
  under.fillStyle = css(colors.grid);
  for (const axis of [across, up]) {
    context.textAlign = axis === across ? "center" : "left";
    for (const { value, text } of ticks(low[axis], high[axis], step)) {
      const [x, y] = camera.pixel(camera.toView(low.with(axis, value)));
      if (axis === across) under.fillRect(Math.floor(x), 0, 1, height);
      else under.fillRect(0, Math.floor(y), width, 1);
      if (axis === across && x > 2 * em && x < width - 5 * em) context.fillText(text, x, height - 0.7 * em);
      if (axis === up && y > 2 * em && y < height - 1.6 * em) context.fillText(text, 0.5 * em, y);
    }
  }
  context.fillText(world.axisNames[up], 0.5 * em, 0.7 * em);
  context.textAlign = "right";
  context.fillText(world.axisNames[across], width - 0.5 * em, height - 0.7 * em);

  for (const [point, normal] of world.planes ?? []) {
    const out = minus(normal, scaled(camera.back, dot(normal, camera.back)));
    if (length(out) < 1e-6) continue;
    const foot = plus(camera.center, out, dot(minus(point, camera.center), normal) / dot(out, out));
    const far = length(minus(high, low)), inward = scaled(unit(out), far + length(minus(foot, camera.center))),
      way = scaled(cross(unit(out), camera.back), far);
    batches.ground.solid(camera.toView(minus(foot, inward)),
      [way, inward, scaled(camera.back, far)].map(side => camera.stepToView(side)), faded(colors.quiet, 0.14));
    batches.line([minus(foot, way), plus(foot, way)], em / 7, colors.quiet, batches.rules);
  }
  return undefined;
}

/** Rules each plane and the floor of the bounds. With neither, the grid lies under the bodies, to give a scale.
 * @param {Batches} batches @param {CanvasRenderingContext2D} context @param {World} world */
function drawGround3D(batches, context, world) {
  const { camera } = batches, [low, high] = world.bounds, em = typeSize(), colors = theme();
  const sides = minus(high, low), middle = between(low, high, 0.5), step = roundStep(Math.max(...sides) / 8);
  const planes = [...world.planes ?? []], walled = (/** @type {number} */ axis) => world.walls[axis] !== world.walls[axis + 3];
  let floor = planes.find(([, normal]) => normal[world.upAxis] === 1)?.[0][world.upAxis];
  if (walled(world.upAxis) && !world.wraps) floor ??= Number.isFinite(world.walls[world.upAxis]) ? world.walls[world.upAxis] : low[world.upAxis];
  const solid = floor !== undefined || planes.length > 0;
  if (planes.length === 0) planes.push([low.with(world.upAxis, floor ?? low[world.upAxis]), camera.sky]);

  for (const [point, normal] of planes) {
    const foot = plus(middle, normal, dot(minus(point, middle), normal)), ways = perpendiculars(normal);
    const halves = ways.map(way => {
      const reach = dot(sides, way.map(Math.abs)) / 2;
      return way.some((x, axis) => Math.abs(x) === 1 && walled(axis)) ? reach : Math.max(reach + step, 3 * step);
    });
    const slab = [scaled(ways[0], halves[0]), scaled(ways[1], halves[1]), scaled(normal, step / 1000)];
    if (solid) batches.ground.solid(camera.toView(foot), slab.map(side => camera.stepToView(side)), faded(colors.quiet, 0.13));
    ways.forEach((way, i) => {
      const offset = dot(foot, way);
      for (const { value } of ticks(offset - halves[i], offset + halves[i], step)) {
        const through = plus(foot, way, value - offset);
        batches.line([minus(through, slab[1 - i]), plus(through, slab[1 - i])], 1, faded(colors.quiet, 0.28), batches.rules);
      }
    });
  }

  context.textAlign = "right";
  context.fillText(`grid: ${formatNumber(step)} ${/\((.*)\)/.exec(world.axisNames[0])?.[1] ?? ""}`, camera.width - em, camera.height - 0.8 * em);
  context.textAlign = "center";
  context.strokeStyle = css(colors.quiet);
  context.lineWidth = em / 12;
  context.beginPath();
  ["x", "y", "z"].forEach((name, axis) => {
    const [x, y] = scaled(camera.stepToView(along(axis)), camera.span * em), left = 3 * em, top = camera.height - 3 * em;
    context.moveTo(left, top);
    context.lineTo(left + 1.6 * x, top - 1.6 * y);
    context.fillText(name, left + 2.2 * x, top - 2.2 * y);
  });
  context.stroke();
  return floor;
}

/** @param {Batches} batches @param {World} world */
function drawWalls(batches, { walls, bounds, wraps }) {
  const walled = [0, 1, 2].map(axis => walls[axis] !== walls[axis + 3]), { is3D, axes } = batches.camera;
  const end = (/** @type {number} */ axis, /** @type {number} */ side) =>
    walled[axis] && Number.isFinite(walls[axis + 3 * side]) ? walls[axis + 3 * side] : bounds[side][axis];
  for (const axis of is3D ? [0, 1, 2] : axes) {
    const others = [(axis + 1) % 3, (axis + 2) % 3];
    for (let corner = 0; corner < 4; corner++) {
      const sides = [corner & 1, corner >> 1];
      if (!others.some((other, i) => walled[other] && (is3D || axes.includes(other)) &&
        Number.isFinite(walls[other + 3 * sides[i]]))) continue;
      const place = [0, 0, 0].with(others[0], end(others[0], sides[0])).with(others[1], end(others[1], sides[1]));
      const [from, to] = [0, 1].map(side => place.with(axis, end(axis, side))), dashes = wraps ? 61 : 1;
      for (let i = 0; i < dashes; i += 2) {
        batches.line([between(from, to, i / dashes), between(from, to, (i + 1) / dashes)], typeSize() / (is3D ? 12 : 8),
          theme().quiet, batches.rules);
      }
    }
  }
}

/** Names the groups, in a row along the top, as far as they fit.
 * @param {CanvasRenderingContext2D} context @param {World["legend"]} legend */
export function drawLegend(context, legend) {
  const em = typeSize(), colors = theme(), widths = legend.map(({ name }) => context.measureText(name).width + 2 * em);
  const axisName = 4 * em, available = context.canvas.clientWidth;
  let x = Math.max(available - widths.reduce((sum, width) => sum + width, 0), axisName);
  context.textAlign = "left";
  for (const [i, { name, color }] of legend.entries()) {
    if (x + widths[i] > available + 1) break;
    context.fillStyle = css(faded(colors.paper, 0.8));
    context.fillRect(x - 0.5 * em, 0, widths[i], 1.4 * em);
    context.fillStyle = css(legible(color, colors.dark));
    context.beginPath();
    context.arc(x + 0.35 * em, 0.7 * em, 0.35 * em, 0, 2 * Math.PI);
    context.fill();
    context.fillStyle = css(colors.ink);
    context.fillText(name, x + em, 0.7 * em);
    x += widths[i];
  }
}
