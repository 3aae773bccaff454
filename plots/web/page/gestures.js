// The mouse and fingers: orbit, pan and zoom, and whatever tool the page offers.

import { pick } from "./pick.js";

/** It has no effect until it first moves. @typedef {{move: (pixel: number[]) => void, end: () => void}} Stroke */

/**
 * @typedef {object} Tool
 * @property {(pixel: number[], body: number | undefined, touch: boolean) => Stroke | undefined} [press] may take over a drag
 * @property {(pixel: number[], body: number | undefined) => void} click
 * @property {(pixel: number[] | undefined, down: boolean) => void} [point]
 */

/** A press that moves fewer pixels than `steady` is a click, and one within `slack` of a body is on it.
 * A drag begins only after `delay` milliseconds, in which a pinch's second finger has time to land. */
const mouse = { steady: 4, slack: 5, delay: 0 }, finger = { steady: 10, slack: 16, delay: 90 };

/** @param {import("./viewer.js").Viewer} viewer @param {Tool} tool */
export function watchGestures(viewer, tool) {
  const { canvas, camera } = viewer;
  /** @type {Map<number, number[]>} */
  const pressed = new Map();
  /** A press of one pointer. @type {{from: number[], at: number, body?: number, stroke?: Stroke, pans: boolean, moved: boolean} | undefined} */
  let drag;
  const pixelOf = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];
  const apart = (/** @type {number[]} */ a, /** @type {number[]} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const deviceOf = (/** @type {PointerEvent} */ event) => event.pointerType === "touch" ? finger : mouse;

  canvas.onpointerdown = event => {
    const from = pixelOf(event), pans = event.button !== 0 || event.shiftKey;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, from);
    drag?.stroke?.end();
    drag = undefined;
    if (pressed.size > 1) return tool.point?.(undefined, false);
    const body = viewer.frame.world && pick(viewer.bodies, from, deviceOf(event).slack), usesTool = !pans && !event.altKey;
    tool.point?.(from, usesTool);
    drag = { from, at: event.timeStamp, body, pans, moved: false, stroke: usesTool ? tool.press?.(from, body, deviceOf(event) === finger) : undefined };
  };

  /** @param {PointerEvent} event */
  function move(event) {
    const pixel = pixelOf(event), before = pressed.get(event.pointerId);
    if (!before || drag && !drag.moved && apart(pixel, drag.from) < deviceOf(event).steady) return;
    pressed.set(event.pointerId, pixel);
    const shift = [pixel[0] - before[0], pixel[1] - before[1]], other = [...pressed.values()].find(place => place !== pixel);
    if (drag) drag.moved = true;
    if (other) {
      viewer.move(shift.map(x => x / 2), (apart(pixel, other) || 1) / (apart(before, other) || 1), pixel.map((x, i) => (x + other[i]) / 2));
    } else if (drag?.stroke) {
      drag.stroke.move(pixel);
    } else if (viewer.frame.world && camera.is3D && drag?.pans === false) {
      camera.orbit(shift);
      viewer.redraw();
    } else {
      viewer.move(shift, 1, pixel);
    }
  }

  canvas.onpointermove = event => {
    if (drag || pressed.size === 0) tool.point?.(pixelOf(event), drag?.pans === false && !event.altKey);
    if (!drag || event.timeStamp - drag.at >= deviceOf(event).delay) move(event);
  };

  canvas.onpointerup = canvas.onpointercancel = event => {
    const completed = event.type === "pointerup";
    if (drag && completed) {
      if (!drag.moved) move(event); // It may have been over within the delay.
      tool.point?.(pixelOf(event), false);
    }
    pressed.delete(event.pointerId);
    drag?.stroke?.end();
    if (drag && completed && !drag.moved && !drag.pans) tool.click(drag.from, drag.body);
    drag = undefined;
  };

  addEventListener("pagehide", () => drag?.stroke?.end());
  canvas.onpointerleave = () => tool.point?.(undefined, false);
  canvas.oncontextmenu = event => event.preventDefault();
  canvas.addEventListener("wheel", event => {
    // Inside a notebook the wheel scrolls that. A pinch on a touchpad counts as Ctrl.
    if (document.body.classList.contains("inline") && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    viewer.move([0, 0], Math.exp(-pixels / 500), pixelOf(event));
  }, { passive: false });
}
