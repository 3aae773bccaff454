// Arithmetic in three dimensions.

/** @typedef {number[]} Vector */

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => plus(a, b, -1);
/** @type {(a: Vector, factor: number) => Vector} */
export const scaled = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const between = (a, b, share) => plus(a, minus(b, a), share);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector) => number} */
export const length = a => Math.sqrt(dot(a, a));
/** @type {(a: Vector) => Vector} */
export const unit = a => scaled(a, 1 / (length(a) || 1));
/** @type {(axis: number) => Vector} */
export const along = axis => [+(axis === 0), +(axis === 1), +(axis === 2)];
/** @type {(x: number, low: number, high: number) => number} */
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** The sum of three axes, each times its component of a vector. @type {(axes: Vector[], v: Vector) => Vector} */
export const combined = ([x, y, z], v) => plus(plus(scaled(x, v[0]), y, v[1]), z, v[2]);

/** Two unit vectors perpendicular to a unit vector and to each other. @param {Vector} direction */
export function perpendiculars(direction) {
  const first = unit(cross(direction, along(Math.abs(direction[2]) < 0.9 ? 2 : 1)));
  return [first, cross(direction, first)];
}
