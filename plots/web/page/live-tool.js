// What the pointer does to a live model: it selects, drags and throws bodies, and paints cells.

import { clamp, minus, plus, scaled } from "./vector.js";
import { placeAt } from "./wire.js";

/** @typedef {(command: import("./wire.js").Command) => void} Send */

/** A throw has the pointer's mean velocity over this many milliseconds. */
const flick = 100;

/** @param {import("./viewer.js").Viewer} viewer @param {Send} send @returns {import("./gestures.js").Tool} */
export function liveTool(viewer, send) {
  return {
    point: (pixel, down) => send(pixel ? { verb: "point", at: viewer.placeAt(pixel), down } : { verb: "leave" }),
    click: body => viewer.frame.world && send({ verb: "select", id: body ?? -1 }),
    press(pixel, body) {
      const { world, cells } = viewer.frame;
      if (cells && !cells.labels) return viewer.plot && paint(viewer, send, cells, pixel);
      return world && body !== undefined && world.ids.includes(body) ? hold(viewer, send, world, body, pixel) : undefined;
    },
  };
}

/** @param {import("./viewer.js").Viewer} viewer @param {Send} send @param {import("./wire.js").World} world @param {number} id
 * @param {number[]} pixel */
function hold(viewer, send, world, id, pixel) {
  const center = placeAt(world, world.centers, world.ids.indexOf(id)), grip = minus(center, viewer.placeAt(pixel, center));
  let track = [{ at: center, time: performance.now() }];
  return {
    move(/** @type {number[]} */ to) {
      const at = plus(viewer.placeAt(to, center), grip), time = performance.now();
      viewer.holding = true;
      track = [...track.filter((point, i) => time - point.time < flick || i === track.length - 1), { at, time }];
      send({ verb: "drag", id, at });
    },
    end() {
      if (!viewer.holding) return;
      viewer.holding = false;
      const first = track[0], last = track[track.length - 1], now = performance.now();
      const perSecond = now - last.time > flick ? 0 : 1000 / Math.max(now - first.time, flick / 4);
      send({ verb: "throw", id, to: scaled(minus(last.at, first.at), perSecond) });
    },
  };
}

/** @param {import("./viewer.js").Viewer} viewer @param {Send} send @param {import("./wire.js").Cells} cells @param {number[]} pixel */
function paint(viewer, send, cells, pixel) {
  let at = viewer.placeAt(pixel);
  const brushPixels = 3, widest = 16, value = viewer.cells.strokeValue(cells, at);
  const radius = clamp(Math.floor(viewer.placeAt([pixel[0] + brushPixels, pixel[1]])[0] - at[0]), 0, widest);
  const move = (/** @type {number[]} */ next) => {
    const to = viewer.placeAt(next);
    send({ verb: "paint", at, to, value, radius });
    at = to;
  };
  move(pixel);
  return { move, end() {} };
}
