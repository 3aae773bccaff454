// The shapes of bodies, and their meshes of triangles.
// A vertex is a position, a normal, and which way a capsule's straight part moves it.

import { along, cross, minus, plus, unit } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Vector */

/** Edges keep boxes of one colour apart. Seams, an equator and one meridian, show a sphere's turn. A rim keeps discs apart.
 * A stripe along its side, with a spoke on each end, shows a cylinder's. One that cannot turn has only its brims. */
export const Marking = { none: 0, seams: 1, edges: 2, rim: 3, stripe: 4, brim: 5 };

/** Below this radius in pixels, a sphere has few faces. */
const largestCoarse = 12;
/** As a share of its width; it keeps a disc in sight from the side. */
const discThickness = 0.03;

/**
 * How a shape is drawn, given its three numbers in World.sizes.
 * @typedef {object} Shape
 * @property {(size: Vector) => number} reach about how far it extends from its centre
 * @property {(size: Vector, flat: boolean) => Vector} halves the mesh's scale along each of its axes
 * @property {(size: Vector) => number} straight how far each half of the mesh is moved along y, in radii
 * @property {(radius: number) => string} mesh for a radius in pixels; a shape with a geometry has none
 * @property {(size: Vector) => Vector[]} corners of its mesh's core, whose convex hull gives its silhouette
 * @property {(place: Vector, size: Vector) => number} gap a convex function of a place in its mesh, which is negative inside
 * @property {boolean} [rounded] whether its surface lies a radius outside that core
 * @property {boolean} [plate] whether its faces are the pieces of one polygon
 * @property {(rotates: boolean, flat: boolean) => number} marking
 */

/** @type {Shape} */
const capsule = {
  reach: size => size[0] + size[1],
  halves: ([radius], flat) => [radius, radius, flat ? discThickness * radius : radius],
  straight: size => size[1] / size[0],
  mesh: radius => radius < largestCoarse ? "coarseSphere" : "sphere",
  marking: (_, flat) => flat ? Marking.rim : Marking.none,
  corners: size => [[0, -size[1] / size[0], 0], [0, size[1] / size[0], 0]],
  gap: ([x, y, z], size) => Math.hypot(x, Math.max(Math.abs(y) - size[1] / size[0], 0), z) - 1,
  rounded: true,
};

/** @type {Shape} */
const block = {
  reach: size => Math.max(...size),
  halves: size => size.map(half => half || 1e-4 * Math.max(...size)), // A flat box still needs faces.
  straight: () => 0,
  mesh: () => "box",
  marking: () => Marking.edges,
  corners: () => [-1, 1].flatMap(x => [-1, 1].flatMap(y => [[x, y, -1], [x, y, 1]])),
  gap: place => Math.max(...place.map(Math.abs)) - 1,
};

/** Its vertices or parts are in the world's units. @type {Shape} */
const withGeometry = { ...block, halves: () => [1, 1, 1] };

/** Points round the unit circle at a height, anticlockwise from above, and the first again. @param {number} sides @param {number} y */
const ring = (sides, y) => Array.from({ length: sides + 1 }, (_, i) => [Math.cos(2 * Math.PI * i / sides), y, -Math.sin(2 * Math.PI * i / sides)]);

/** By the names that Go gives them. @type {Record<string, Shape | undefined>} */
export const shapes = {
  point: capsule, // which has no size, and so is always a dot
  sphere: { ...capsule, marking: (rotates, flat) => rotates ? Marking.seams : capsule.marking(rotates, flat) },
  capsule,
  box: block,
  cylinder: {
    ...block,
    mesh: radius => radius < largestCoarse ? "coarseCylinder" : "cylinder",
    marking: rotates => rotates ? Marking.stripe : Marking.brim,
    corners: () => [...ring(24, -1), ...ring(24, 1)],
    gap: ([x, y, z]) => Math.max(Math.hypot(x, z), Math.abs(y)) - 1,
  },
  polygon: { ...withGeometry, plate: true },
  hull: withGeometry,
  "compound body": withGeometry,
};

/** A unit sphere, cut at its equator so that it can be drawn out into a capsule. @param {number} sectors a multiple of 4 */
function sphere(sectors) {
  const quarter = sectors / 4, vertices = [];
  const vertex = (/** @type {number} */ row, /** @type {number} */ sector) => {
    const upper = row > quarter, latitude = (row - quarter - +upper) / quarter * Math.PI / 2, longitude = 2 * Math.PI * sector / sectors;
    const normal = [Math.cos(latitude) * Math.cos(longitude), Math.sin(latitude), -Math.cos(latitude) * Math.sin(longitude)];
    return [...normal, ...normal, upper ? 1 : -1];
  };
  for (let row = 0; row <= 2 * quarter; row++) {
    for (let sector = 0; sector < sectors; sector++) {
      for (const [up, round] of [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]]) vertices.push(...vertex(row + up, sector + round));
    }
  }
  return vertices;
}

/** @param {Vector[][]} triangles each anticlockwise from outside */
function faceted(triangles) {
  return triangles.flatMap(([a, b, c]) => [a, b, c].flatMap(corner => [...corner, ...unit(cross(minus(b, a), minus(c, a))), 0]));
}

function box() {
  return faceted([0, 1, 2].flatMap(axis => [-1, 1].flatMap(side => {
    const corner = (/** @type {number} */ u, /** @type {number} */ v) =>
      plus(plus(along(axis).map(x => x * side), along((axis + 1) % 3), u * side), along((axis + 2) % 3), v);
    return [[corner(-1, -1), corner(1, -1), corner(1, 1)], [corner(-1, -1), corner(1, 1), corner(-1, 1)]];
  })));
}

/** It has radius 1, and runs from −1 to 1 along y. @param {number} sides */
function cylinder(sides) {
  const low = ring(sides, -1), high = ring(sides, 1);
  return low.slice(1).flatMap((_, i) => [
    ...[low[i], low[i + 1], high[i + 1], low[i], high[i + 1], high[i]].flatMap(corner => [...corner, ...corner.with(1, 0), 0]),
    ...faceted([[[0, 1, 0], high[i], high[i + 1]], [[0, -1, 0], low[i + 1], low[i]]]),
  ]);
}

/** An arrowhead that points along y. */
function dart() {
  const tip = [0, 1, 0], notch = [0, -0.3, 0], wings = [[0.6, -0.7, 0], [0, -0.35, -0.35], [-0.6, -0.7, 0], [0, -0.35, 0.35]];
  return faceted(wings.flatMap((wing, i) => [[wing, wings[(i + 1) % 4], tip], [wings[(i + 1) % 4], wing, notch]]));
}

export const meshes = () => ({
  sphere: sphere(40), coarseSphere: sphere(12), box: box(), dart: dart(),
  cylinder: cylinder(72), coarseCylinder: cylinder(16),
});
