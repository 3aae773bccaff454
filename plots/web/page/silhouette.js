// What a body covers on the screen, for the pointer and for labels.

import { facesOf, verticesOf } from "./solids.js";
import { clamp, combined, length, plus } from "./vector.js";

/** A convex outline in pixels, grown by a radius. @typedef {{corners: number[][], radius: number}} Silhouette */

/** Twice the signed area of a triangle. @type {(a: number[], b: number[], c: number[]) => number} */
const area = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** Andrew's monotone chain. @param {number[][]} points */
export function convexHull(points) {
  if (points.length < 3) return points;
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap(half => {
    const chain = [];
    for (const next of half) {
      while (chain.length > 1 && area(chain[chain.length - 2], chain[chain.length - 1], next) <= 0) chain.pop();
      chain.push(next);
    }
    return chain.slice(0, -1);
  });
}

/** A plate has one for each convex piece, so that its hollows stay clear.
 * @param {import("./solids.js").Solid} solid @param {import("./camera.js").Camera} camera @returns {Silhouette[]} */
export function silhouettesOf(solid, camera) {
  const { shape, size, center, axes, geometry } = solid;
  const around = (/** @type {number[][]} */ points, radius = 0) => ({ corners: convexHull(points.map(point => camera.pixel(point))), radius });
  if (!geometry) {
    const radius = shape.rounded ? length(axes[0]) * camera.magnification(center) : 0;
    return [around(shape.corners(size).map(corner => plus(center, combined(axes, corner))), radius)];
  }
  const vertices = verticesOf(solid, geometry);
  return shape.plate ? facesOf(geometry).map(face => around(face.map(corner => vertices[corner]))) : [around(vertices)];
}

/** How far outside it a pixel lies, or at most 0 if it is inside. @param {Silhouette} silhouette @param {number} x @param {number} y */
export function distanceTo({ corners, radius }, x, y) {
  let nearest = Infinity, inside = corners.length > 2;
  corners.forEach((from, i) => {
    const to = corners[(i + 1) % corners.length], dx = to[0] - from[0], dy = to[1] - from[1];
    const share = clamp(((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    nearest = Math.min(nearest, Math.hypot(from[0] + share * dx - x, from[1] + share * dy - y));
    inside &&= area(from, to, [x, y]) >= 0;
  });
  return (inside ? 0 : nearest) - radius;
}

/** The middle of its box. @param {Silhouette} silhouette */
export function middleOf(silhouette) {
  const [left, top, right, bottom] = boxOf(silhouette);
  return [(left + right) / 2, (top + bottom) / 2];
}

/** How far its outline lies from its middle in a direction. @param {Silhouette} silhouette @param {number[]} out of length 1 */
export function reachOf(silhouette, out) {
  const { corners, radius } = silhouette, [x, y] = middleOf(silhouette);
  const normals = corners.map((from, i) => {
    const to = corners[(i + 1) % corners.length], angle = Math.atan2(from[0] - to[0], to[1] - from[1]);
    return [Math.cos(angle), Math.sin(angle)];
  });
  return Math.min(...[out, ...normals].map(([cos, sin]) => {
    const slant = out[0] * cos + out[1] * sin;
    return slant > 0 ? (Math.max(...corners.map(([u, v]) => (u - x) * cos + (v - y) * sin)) + radius) / slant : Infinity;
  }));
}

/** Its left, top, right and bottom. @param {Silhouette} silhouette */
export function boxOf({ corners, radius }) {
  const xs = corners.map(corner => corner[0]), ys = corners.map(corner => corner[1]);
  return [Math.min(...xs) - radius, Math.min(...ys) - radius, Math.max(...xs) + radius, Math.max(...ys) + radius];
}
