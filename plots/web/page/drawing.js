// A script's drawing on a grid or a phase plane: the same primitives as a world has, on a plot's axes.

import { drawPrimitives } from "./primitives.js";

/** @param {import("./axes.js").Plot} plot @param {import("./wire.js").Primitives} drawing */
export function drawOnPlot(plot, drawing) {
  const { context } = plot;
  /** Its space is in pixels, with y upwards. @type {import("./primitives.js").Projection} */
  const camera = {
    is3D: false, span: 1, height: 2,
    toView: ([x, y]) => [plot.x(x), -plot.y(y), 0],
    pixel: ([x, y]) => [x, -y],
    magnification: () => 1,
  };
  drawPrimitives({ camera }, { under: context, over: context, texts: [] }, drawing);
}
