// Charts against time, and an equation's phase plane.

import { formatNumber, Plot, padded } from "./axes.js";
import { freshContext, typeSize } from "./dom.js";
import { drawOnPlot } from "./drawing.js";
import { css, faded, legible, theme } from "./theme.js";

/** @param {Plot} plot @param {import("./wire.js").Series} series @param {number} count @param {number[]} color @param {number} width */
function stroke(plot, { x, y }, count, color, width) {
  const { context } = plot;
  context.beginPath();
  for (let i = 0; i < count; i++) {
    if (Number.isFinite(y[i - 1])) context.lineTo(plot.x(x[i]), plot.y(y[i]));
    else context.moveTo(plot.x(x[i]), plot.y(y[i]));
  }
  context.strokeStyle = css(color);
  context.lineWidth = width;
  context.stroke();
}

/** @param {Plot} plot @param {number} x @param {number} y @param {number[]} color @param {number} radius */
function mark(plot, x, y, color, radius) {
  const { context } = plot;
  context.beginPath();
  context.arc(plot.x(x), plot.y(y), radius, 0, 2 * Math.PI);
  context.fillStyle = css(color);
  context.fill();
}

/** Draws a chart with its present value, which in a replay is its reading, and faintly after that.
 * @param {HTMLCanvasElement} canvas @param {import("./wire.js").Chart} chart */
export function drawChart(canvas, chart) {
  const context = freshContext(canvas), em = typeSize(), colors = theme();
  const { x, y } = chart, values = y.filter(Number.isFinite), end = x[x.length - 1];
  const [now, value] = chart.reading ?? [end, y[y.length - 1]];
  const plot = new Plot(context, end > x[0] ? [x[0], end] : [0, 1], padded(Math.min(...values), Math.max(...values)),
    { heading: true, labels: [chart.xLabel] });
  const passed = x.filter(time => time <= now).length;
  plot.draw(true, () => {
    if (passed < x.length) stroke(plot, chart, x.length, faded(colors.line, 0.3), em / 9);
    stroke(plot, { x: Float64Array.of(...x.subarray(0, passed), now), y: Float64Array.of(...y.subarray(0, passed), value) }, passed + 1, colors.line, em / 9);
  });
  const heading = passed ? `${chart.name} = ${formatNumber(value, 6)}` : chart.name;
  canvas.ariaDescription = heading;
  context.fillStyle = css(colors.ink);
  context.textAlign = "left";
  context.fillText(heading, plot.left, 0.7 * em, plot.width + em);
  if (passed) mark(plot, now, value, colors.mark, em / 5);
}

/** Draws each with its name, in a row along the top.
 * @param {Plot} plot @param {import("./wire.js").Path["x"]} x @param {NonNullable<import("./wire.js").Path["profiles"]>} profiles */
function drawProfiles(plot, x, profiles) {
  const { context } = plot, em = typeSize();
  let left = plot.left + em;
  for (const { name, y, color } of profiles) {
    const ink = legible(color, theme().dark);
    stroke(plot, { x, y }, x.length, ink, em / 9);
    Object.assign(context, { fillStyle: css(ink), textAlign: "left", textBaseline: "middle" });
    context.fillText(name, left, plot.top + em);
    left += context.measureText(name).width + em;
  }
}

/** @param {CanvasRenderingContext2D} context @param {import("./wire.js").Path} path @param {number[]} window left, bottom, right, top
 * @param {import("./wire.js").Primitives} [drawing] */
export function drawPath(context, path, [left, bottom, right, top], drawing) {
  const em = typeSize(), colors = theme(), { x, y } = path, last = x.length - 1;
  const plot = new Plot(context, [left, right], [bottom, top], { labels: path.labels, equal: path.equal });
  plot.draw(true, () => {
    if (drawing) drawOnPlot(plot, drawing);
    if (path.dots && !path.profile) x.forEach((_, i) => mark(plot, x[i], y[i], colors.line, em / 8));
    else if (path.profiles) drawProfiles(plot, x, path.profiles);
    else stroke(plot, path, x.length, colors.line, em / 9);
    if (!path.profile) mark(plot, x[last], y[last], colors.mark, 0.45 * em);
  });
  return plot;
}
