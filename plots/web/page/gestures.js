// The mouse and fingers: orbit, pan and zoom, and whatever tool the page offers.

/** @typedef {{move: (pixel: number[]) => void, end: () => void}} Stroke */

/**
 * @typedef {object} Tool
 * @property {(pixel: number[], body: number | undefined) => Stroke | undefined} [press] may take over a drag
 * @property {(body: number | undefined) => void} click
 * @property {(pixel: number[] | undefined, down: boolean) => void} [point]
 */

/** A press that moves fewer pixels than this is a click. */
const steady = 4;

/** @param {import("./viewer.js").Viewer} viewer @param {Tool} tool */
export function watchGestures(viewer, tool) {
  const { canvas, camera } = viewer;
  /** @type {Map<number, number[]>} */
  const pressed = new Map();
  /** @type {{from: number[], body?: number, stroke?: Stroke, pans: boolean, moved: boolean} | undefined} */
  let drag;
  const pixelOf = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];
  const apart = (/** @type {number[]} */ a, /** @type {number[]} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  canvas.onpointerdown = event => {
    const from = pixelOf(event), pans = event.button !== 0 || event.shiftKey;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, from);
    drag?.stroke?.end();
    drag = undefined;
    if (pressed.size > 1) return;
    const body = viewer.frame.world && viewer.bodies.pick(from[0], from[1], event.pointerType === "touch" ? 16 : 5);
    tool.point?.(from, !pans);
    drag = { from, body, pans, moved: false, stroke: pans ? undefined : tool.press?.(from, body) };
  };

  canvas.onpointermove = event => {
    const pixel = pixelOf(event), before = pressed.get(event.pointerId);
    tool.point?.(pixel, drag?.pans === false);
    if (!before || drag && !drag.moved && apart(pixel, drag.from) < steady) return;
    pressed.set(event.pointerId, pixel);
    const shift = [pixel[0] - before[0], pixel[1] - before[1]], other = [...pressed.values()].find(finger => finger !== pixel);
    if (drag) drag.moved = true;
    if (other) {
      viewer.move(shift.map(x => x / 2), (apart(pixel, other) || 1) / (apart(before, other) || 1),
        pixel.map((x, i) => (x + other[i]) / 2));
    } else if (drag?.stroke) {
      drag.stroke.move(pixel);
    } else if (viewer.frame.world && camera.is3D && !drag?.pans) {
      camera.orbit(shift);
      viewer.redraw();
    } else {
      viewer.move(shift, 1, pixel);
    }
  };

  canvas.onpointerup = canvas.onpointercancel = event => {
    pressed.delete(event.pointerId);
    tool.point?.(pixelOf(event), false);
    drag?.stroke?.end();
    if (drag && !drag.moved && !drag.pans) tool.click(drag.body);
    drag = undefined;
  };

  addEventListener("pagehide", () => drag?.stroke?.end());
  canvas.onpointerleave = () => tool.point?.(undefined, false);
  canvas.oncontextmenu = event => event.preventDefault();
  canvas.addEventListener("wheel", event => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    viewer.move([0, 0], Math.exp(-pixels / 500), pixelOf(event));
  }, { passive: false });
}
