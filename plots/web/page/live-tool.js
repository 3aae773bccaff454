// What the pointer does to a live model: it feeds the script's input, selects, drags and throws bodies, and paints cells.

import { hasCellAt } from "./cells.js";
import { clamp, minus, plus, scaled } from "./vector.js";
import { placeAt } from "./wire.js";

/** @typedef {import("./live-page.js").Send} Send */
/** @typedef {import("./viewer.js").Viewer} Viewer */

/** A throw has the pointer's mean velocity over this many milliseconds. */
const throwWindow = 100;

/** @param {Viewer} viewer @param {Send} sendToPage @param {() => import("./wire.js").Status} status @returns {import("./gestures.js").Tool} */
export function liveTool(viewer, sendToPage, status) {
  /** @type {Send} */
  const send = command => { if (!status().guest) sendToPage({ ...command, model: viewer.frame.model }); };
  const cellsAt = (/** @type {number[]} */ pixel) => {
    const { cells } = viewer.frame;
    return cells && viewer.paintable && viewer.plot?.holds(pixel) && hasCellAt(cells, viewer.placeAt(pixel)) ? cells : undefined;
  };
  askForDetail(viewer, send, status);
  return {
    point(pixel, down) {
      viewer.pointing = Boolean(pixel) && status().controls.reads.pointer;
      sendToPage(pixel ? { verb: "point", at: viewer.placeAt(pixel), down } : { verb: "leave" });
      if (!pixel) viewer.redraw();
    },
    click(pixel, body) {
      const cells = cellsAt(pixel), at = viewer.placeAt(pixel), { cells: anyCells } = viewer.frame;
      if (cells) send({ verb: "paint", at, to: at, value: viewer.cells.strokeValue(cells, at) });
      else if ((viewer.plot?.holds(pixel) ?? true) && (!anyCells || anyCells.labels || hasCellAt(anyCells, at))) send({ verb: "click", at, id: body ?? -1 });
    },
    press(pixel, body, touch) {
      const { world } = viewer.frame, { controls: { reads }, guest } = status(), cells = cellsAt(pixel);
      // A finger cannot point without dragging.
      if (reads.press || reads.pointer && touch) return { move() {}, end() {} };
      if (cells) return paint(viewer, send, cells, pixel);
      return world && !guest && body !== undefined && world.ids.includes(body) ? hold(viewer, send, world, body, pixel) : undefined;
    },
  };
}

/** Where a frame only samples the cells, asks for all of those in sight.
 * @param {Viewer} viewer @param {Send} send @param {() => import("./wire.js").Status} status */
function askForDetail(viewer, send, status) {
  let asked = "";
  viewer.element.addEventListener("drawn", () => {
    const { cells, model } = viewer.frame, [left, bottom, right, top] = viewer.window ?? [0, 0, 0, 0];
    const request = JSON.stringify([viewer.window, model, status().run, status().busy]);
    if (!cells?.sampled || request === asked) return;
    asked = request;
    send({ verb: "detail", at: [left, top, 0], to: [right, bottom, 0] });
  });
}

/** @param {Viewer} viewer @param {Send} send @param {import("./wire.js").World} world @param {number} id
 * @param {number[]} pixel */
function hold(viewer, send, world, id, pixel) {
  const center = placeAt(world, world.centers, world.ids.indexOf(id)), grip = minus(center, viewer.placeAt(pixel, center));
  let track = [{ at: center, time: performance.now() }];
  return {
    move(/** @type {number[]} */ to) {
      const at = plus(viewer.placeAt(to, center), grip), time = performance.now();
      viewer.holding = true;
      track = [...track.filter((point, i) => time - point.time < throwWindow || i === track.length - 1), { at, time }];
      send({ verb: "drag", id, at });
    },
    end() {
      if (!viewer.holding) return;
      viewer.holding = false;
      const first = track[0], last = track[track.length - 1], now = performance.now();
      const perSecond = now - last.time > throwWindow ? 0 : 1000 / Math.max(now - first.time, throwWindow / 4);
      send({ verb: "throw", id, to: scaled(minus(last.at, first.at), perSecond) });
    },
  };
}

/** @param {Viewer} viewer @param {Send} send @param {import("./wire.js").Cells} cells @param {number[]} pixel */
function paint(viewer, send, cells, pixel) {
  let at = viewer.placeAt(pixel);
  // Where cells are smaller than pixels, a line of single ones would hardly show.
  const widest = 16, value = viewer.cells.strokeValue(cells, at);
  const radius = clamp(Math.floor(viewer.placeAt([pixel[0] + 1, pixel[1]])[0] - at[0]), 0, widest);
  return {
    move(/** @type {number[]} */ next) {
      const to = viewer.placeAt(next);
      send({ verb: "paint", at, to, value, radius });
      at = to;
    },
    end() {},
  };
}
