// Draws an image primitive, such as the cells under a world.

import { element } from "./dom.js";

const bitmap = element("canvas");

/** A 2D canvas has no perspective, so in 3D an image is cut into so many tiles each way, which are each a parallelogram. */
const tiles = 32;

/** @param {CanvasRenderingContext2D} context @param {import("./primitives.js").Projection} camera
 * @param {import("./vector.js").Vector[]} corners the least and the greatest, in the scene @param {import("./wire.js").Bitmap} image */
export function drawImage(context, camera, [low, high], { width, height, colors, indices }) {
  const data = new ImageData(width, height), pixels = new Uint32Array(data.data.buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = colors[indices ? indices[i] : i];
  Object.assign(bitmap, { width, height }).getContext("2d")?.putImageData(data, 0, 0);

  const count = camera.is3D ? tiles : 1;
  const seenAt = (/** @type {number} */ column, /** @type {number} */ row) =>
    camera.toView([low[0] + (high[0] - low[0]) * column / count, high[1] + (low[1] - high[1]) * row / count, low[2]]);
  for (let tile = 0; tile < count * count; tile++) {
    const column = tile % count, row = Math.floor(tile / count), seen = [seenAt(column, row), seenAt(column + 1, row), seenAt(column, row + 1)];
    if (!seen.every(point => camera.magnification(point) > 0)) continue;
    const [[x, y], [rightX, rightY], [belowX, belowY]] = seen.map(point => camera.pixel(point));
    context.save();
    context.imageSmoothingEnabled = Math.hypot(rightX - x, rightY - y) * count * devicePixelRatio < width;
    context.transform(rightX - x, rightY - y, belowX - x, belowY - y, x, y);
    context.drawImage(bitmap, column * width / count, row * height / count, width / count, height / count, 0, 0, 1, 1);
    context.restore();
  }
}
