// A body's solids in the camera's space: its one shape, or the parts of a compound.

import { fail } from "./dom.js";
import { shapes } from "./shapes.js";
import { along, combined, cross, plus } from "./vector.js";
import { fixedPointOne, flagBits, placeAt, vectorAt } from "./wire.js";

/** @typedef {import("./vector.js").Vector} Vector */
/** @typedef {import("./wire.js").World} World */

/**
 * @typedef {object} Solid
 * @property {import("./shapes.js").Shape} shape
 * @property {Vector} size as in World.sizes
 * @property {Vector} center
 * @property {Vector[]} axes what a unit of its mesh or its geometry becomes, along each of its own axes
 * @property {import("./wire.js").Geometry | undefined} geometry
 */

/** @param {string} name */
export const shapeNamed = name => shapes[name] ?? fail(`This page cannot draw the shape "${name}".`);

/** @param {World} world @param {number} i the body's index @param {import("./camera.js").Camera} camera @returns {Solid[]} */
export function solidsOf(world, i, camera) {
  const scale = 1 / fixedPointOne;
  const x = vectorAt(world.axes, 2 * i, scale), y = vectorAt(world.axes, 2 * i + 1, scale), dent = vectorAt(world.dents, i, scale);
  const own = (x && y ? [x, y, cross(x, y)] : [0, 1, 2].map(along))
    .map(axis => camera.stepToView(axis.map((part, m) => part * (1 - (dent?.[m] ?? 0)))));
  const center = camera.toView(placeAt(world, world.centers, i));
  /** @type {(name: string, size: Vector, at: Vector, axes: Vector[], id: number) => Solid} */
  const solid = (name, size, at, axes, id) => {
    const shape = shapeNamed(name), halves = shape.halves(size, world.flat);
    return { shape, size, center: at, axes: axes.map((axis, n) => axis.map(part => part * halves[n])), geometry: world.geometries[id] };
  };
  const whole = solid(world.shapeNames[world.appearance[4 * i + 3] >> flagBits], vectorAt(world.sizes, i) ?? [0, 0, 0], center, own, world.geometryIDs[i]);
  if (!whole.geometry?.parts.length) return [whole];
  return whole.geometry.parts.map(part =>
    solid(part.name, part.size, plus(center, combined(own, part.center)), part.axes.map(axis => combined(own, axis)), part.geometry));
}

/** The vertices of a solid's geometry, in their places. @param {Solid} solid @param {import("./wire.js").Geometry} geometry */
export function verticesOf({ center, axes }, { vertices }) {
  return Array.from({ length: vertices.length / 3 }, (_, i) => plus(center, combined(axes, vectorAt(vertices, i) ?? [0, 0, 0])));
}

/** Each face of a geometry, as the indices of its corners. @param {import("./wire.js").Geometry} geometry */
export function facesOf({ faces }) {
  const all = [];
  for (let i = 0; i < faces.length; i += faces[i] + 1) all.push([...faces.subarray(i + 1, i + 1 + faces[i])]);
  return all;
}
