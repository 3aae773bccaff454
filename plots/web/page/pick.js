// Finds the body under the pointer.

import { distanceTo, silhouettesOf } from "./silhouette.js";
import { facesOf, solidsOf, verticesOf } from "./solids.js";
import { cross, dot, minus, unit } from "./vector.js";
import { Flag } from "./wire.js";

/** @typedef {import("./vector.js").Vector} Vector */

/** A convex function of a place in the camera's space, which is negative inside a solid.
 * @param {import("./solids.js").Solid} solid @returns {(place: Vector) => number} */
function gapOf(solid) {
  const { shape, size, center, axes, geometry } = solid;
  if (!geometry) return place => shape.gap(axes.map(axis => dot(minus(place, center), axis) / dot(axis, axis)), size);
  if (shape.plate) return place => Math.abs(dot(minus(place, center), axes[2]));
  const vertices = verticesOf(solid, geometry);
  const planes = facesOf(geometry).map(face => face.map(corner => vertices[corner])).map(([a, b, c]) => [a, unit(cross(minus(b, a), minus(c, a)))]);
  return place => Math.max(...planes.map(([point, normal]) => dot(minus(place, point), normal)));
}

/** The greatest z, between two, at which a convex function is negative, or else where it is least.
 * @param {(z: number) => number} gap @param {number} back @param {number} front */
function entry(gap, back, front) {
  const rounds = 40;
  for (let i = 0; i < rounds; i++) {
    const third = (front - back) / 3, nearer = gap(front - third);
    if (nearer < 0 || nearer < gap(back + third)) back += third;
    else front -= third;
  }
  return front;
}

/** How near the viewer a body's surface is at a pixel.
 * @param {import("./world.js").WorldPainter} painter @param {import("./wire.js").World} world @param {number} i @param {number[]} pixel */
function depthAt({ camera, marks, dotted }, world, i, [x, y]) {
  const middle = marks[4 * i + 3];
  if (dotted[i]) return middle;
  const reach = 2 * marks[4 * i + 2] / camera.magnification([0, 0, middle]);
  const onRay = (/** @type {number} */ z) => {
    const scale = 2 * (1 - z * camera.perspective) / camera.height;
    return [(x - camera.width / 2) * scale, (camera.height / 2 - y) * scale, z];
  };
  const struck = solidsOf(world, i, camera).map(solid => ({ solid, distance: Math.min(...silhouettesOf(solid, camera).map(piece => distanceTo(piece, x, y))) }));
  const nearest = Math.max(Math.min(...struck.map(({ distance }) => distance)), 0);
  return Math.max(...struck.filter(({ distance }) => distance <= nearest).map(({ solid }) => {
    const gap = gapOf(solid);
    return entry(z => gap(onRay(z)), middle - reach, middle + reach);
  }));
}

/** The id of the body that is seen at a pixel, or else of the nearest within a slack. A small body is taken anywhere within that,
 * and a hollow one only if there is no other.
 * @param {import("./world.js").WorldPainter} painter @param {number[]} pixel @param {number} slack in pixels */
export function pick(painter, [x, y], slack) {
  const { marks, world, camera } = painter;
  /** Each has a rank, of which the first difference decides. @type {{id: number, rank: number[]}[]} */
  const found = [];
  for (let i = 0; world && i < world.ids.length; i++) {
    const radius = marks[4 * i + 2];
    if (Math.hypot(marks[4 * i] - x, marks[4 * i + 1] - y) > 3 * radius + slack) continue; // That holds a box's corners, even in perspective.
    const distance = Math.min(...painter.silhouettes(world, i).map(piece => distanceTo(piece, x, y)));
    if (distance > slack) continue;
    const hollow = world.appearance[4 * i + 3] & Flag.hollow, missed = distance > 0 && radius > slack;
    // In a flat picture nothing is in front, so the nearest and smallest comes first.
    const order = missed ? distance : world.flat && !camera.is3D ? Math.max(distance, 0) + radius : -depthAt(painter, world, i, [x, y]);
    found.push({ id: world.ids[i], rank: [hollow, +missed, order, distance] });
  }
  found.sort((a, b) => a.rank.map((part, n) => part - b.rank[n]).find(Boolean) ?? 0);
  return found[0]?.id;
}
