// The shapes of bodies, and their meshes of triangles.
// A vertex is a position, a normal, and which way a capsule's straight part moves it.

import { along, cross, minus, plus, unit } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Vector */

/** Edges keep boxes of one colour apart. Seams, an equator and one meridian, show a sphere's turn. */
export const Marking = { none: 0, seams: 1, edges: 2 };

/** Below this radius in pixels, a sphere has few faces. */
const largestCoarse = 12;

/**
 * How a shape is drawn, given its three numbers in World.sizes.
 * @typedef {object} Shape
 * @property {(size: Vector) => number} reach about how far it extends from its centre
 * @property {(size: Vector) => Vector} halves the mesh's scale along each of its axes
 * @property {(size: Vector) => number} straight how far each half of the mesh is moved along y, in radii
 * @property {(radius: number) => string} mesh for a radius in pixels
 * @property {(rotates: boolean) => number} marking
 */

/** @type {Shape} */
const capsule = {
  reach: size => size[0] + size[1],
  halves: ([radius]) => [radius, radius, radius],
  straight: size => size[1] / size[0],
  mesh: radius => radius < largestCoarse ? "coarseSphere" : "sphere",
  marking: () => Marking.none,
};

/** By the names that Go gives them. @type {Record<string, Shape | undefined>} */
export const shapes = {
  point: capsule, // which has no size, and so is always a dot
  sphere: { ...capsule, marking: rotates => rotates ? Marking.seams : Marking.none },
  capsule,
  box: {
    reach: size => Math.max(...size),
    halves: size => size.map(half => half || 1e-4 * Math.max(...size)), // A flat box still needs faces.
    straight: () => 0,
    mesh: () => "box",
    marking: () => Marking.edges,
  },
};

/** A unit sphere, cut at its equator so that it can be drawn out into a capsule. @param {number} sectors a multiple of 4 */
function sphere(sectors) {
  const quarter = sectors / 4, vertices = [];
  const vertex = (/** @type {number} */ ring, /** @type {number} */ sector) => {
    const upper = ring > quarter, latitude = (ring - quarter - +upper) / quarter * Math.PI / 2, longitude = 2 * Math.PI * sector / sectors;
    const normal = [Math.cos(latitude) * Math.cos(longitude), Math.sin(latitude), -Math.cos(latitude) * Math.sin(longitude)];
    return [...normal, ...normal, upper ? 1 : -1];
  };
  for (let ring = 0; ring <= 2 * quarter; ring++) {
    for (let sector = 0; sector < sectors; sector++) {
      for (const [up, round] of [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]]) vertices.push(...vertex(ring + up, sector + round));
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

/** An arrowhead that points along y. */
function dart() {
  const tip = [0, 1, 0], notch = [0, -0.3, 0], wings = [[0.6, -0.7, 0], [0, -0.35, -0.35], [-0.6, -0.7, 0], [0, -0.35, 0.35]];
  return faceted(wings.flatMap((wing, i) => [[wing, wings[(i + 1) % 4], tip], [wings[(i + 1) % 4], wing, notch]]));
}

export const meshes = () => ({ sphere: sphere(40), coarseSphere: sphere(12), box: box(), dart: dart() });
