// Ticks, and a framed plot with two axes.

import { typeSize } from "./dom.js";
import { css, theme } from "./theme.js";

/** A number in a few digits. @param {number} x */
export function formatNumber(x, digits = 4) {
  const rounded = Number(x.toPrecision(digits)), size = Math.abs(rounded);
  const text = size !== 0 && (size < 1e-3 || size >= 10 ** Math.max(digits, 5)) ? rounded.toExponential() : String(rounded);
  return text.replace("e+", "e").replaceAll("-", "−");
}

/** The 1, 2 or 5 times a power of ten that is nearest to a rough step, as in a figure. @param {number} rough */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough)), mantissa = rough / power;
  return power * (mantissa < Math.sqrt(2) ? 1 : mantissa < Math.sqrt(10) ? 2 : mantissa < Math.sqrt(50) ? 5 : 10);
}

/** The multiples of a step between two ends, each with enough digits to tell it from the next.
 * @param {number} from @param {number} to @param {number} step */
export function ticks(from, to, step) {
  const low = Math.min(from, to), high = Math.max(from, to), first = Math.ceil(low / step), most = 200;
  const digits = Math.min(Math.max(Math.floor(Math.log10(Math.max(-low, high) / step)) + 2, 1), 17) || 1;
  const count = Math.min(Math.floor(high / step) - first + 1, most);
  return Array.from({ length: count }, (_, i) => ({ value: (first + i) * step, text: formatNumber((first + i) * step, digits) }));
}

/** A range with a margin, and with some width even for a constant. A reversed one stays so.
 * @param {number} low @param {number} high @returns {number[]} */
export function padded(low, high) {
  if (low > high && Number.isFinite(low)) return padded(high, low).reverse();
  if (!(low <= high)) return [0, 1];
  const size = Math.max(-low, high), resolution = 1e-13;
  const margin = high - low > resolution * size ? 0.06 * (high - low) : 0.1 * size || 1;
  return [low - margin, high + margin];
}

/** A range of a size, with the same middle and direction. @param {number[]} range @param {number} size */
function widened([from, to], size) {
  const span = from > to ? -size : size;
  return [(from + to - span) / 2, (from + to + span) / 2];
}

export class Plot {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number[]} xs the values at the left and the right
   * @param {number[]} ys the values at the bottom and the top
   * @param {{labels: string[], square?: boolean, equal?: boolean, whole?: boolean, heading?: boolean}} options `square` gives the axes
   * one scale by shrinking the frame, and `equal` by widening a range. `heading` is for a chart, which has only an x label.
   */
  constructor(context, xs, ys, { labels, square, equal, whole, heading }) {
    const em = typeSize(), { clientWidth, clientHeight } = context.canvas;
    const ticksOver = (/** @type {number[]} */ [from, to], /** @type {number} */ count) =>
      ticks(from, to, Math.max(roundStep(Math.abs(to - from) / Math.max(count, 2)), whole ? 1 : 0));
    this.context = context;
    this.xs = xs;
    this.ys = ys;
    this.labels = labels;
    this.labelDrop = (heading ? 1.75 : 2.1) * em;
    this.top = (heading ? 1.5 : 0.6) * em;
    this.height = Math.max(clientHeight - this.top - (heading ? 2.4 : 3) * em, 1);
    this.yTicks = ticksOver(ys, Math.min(this.height / (heading ? 2 * em : 4 * em), 10));
    this.gutter = Math.max(1.5 * em, ...this.yTicks.map(tick => context.measureText(tick.text).width)) + 0.4 * em;
    this.left = this.gutter + (heading ? 0 : 1.8 * em);
    this.width = Math.max(clientWidth - this.left - em, 1);
    if (square) {
      const aspect = Math.abs((xs[1] - xs[0]) / (ys[1] - ys[0])), width = Math.min(this.width, this.height * aspect);
      this.left += (this.width - width) / 2;
      this.top += (this.height - width / aspect) / 2;
      this.width = width;
      this.height = width / aspect;
      this.yTicks = ticksOver(ys, this.height / (4 * em));
    }
    if (equal) {
      const perPixel = Math.max(Math.abs(xs[1] - xs[0]) / this.width, Math.abs(ys[1] - ys[0]) / this.height);
      this.xs = widened(xs, perPixel * this.width);
      this.ys = widened(ys, perPixel * this.height);
      this.yTicks = ticksOver(this.ys, Math.min(this.height / (4 * em), 10));
    }
    const widestTick = Math.max(...ticksOver(this.xs, this.width / (6 * em)).map(tick => context.measureText(tick.text).width));
    // A round step may be two thirds of the one asked for.
    this.xTicks = ticksOver(this.xs, this.width / Math.max(6 * em, 1.7 * widestTick));
  }

  /** @param {number} value */
  x(value) { return this.left + this.width * (value - this.xs[0]) / (this.xs[1] - this.xs[0]); }

  /** @param {number} value */
  y(value) { return this.top + this.height * (this.ys[1] - value) / (this.ys[1] - this.ys[0]); }

  /** The values at a pixel. @param {number} x @param {number} y */
  valuesAt(x, y) {
    const { xs, ys } = this;
    return [xs[0] + (xs[1] - xs[0]) * (x - this.left) / this.width, ys[1] - (ys[1] - ys[0]) * (y - this.top) / this.height, 0];
  }

  /** Whether a pixel is inside the frame. @param {number[]} pixel */
  holds([x, y]) { return x >= this.left && x <= this.left + this.width && y >= this.top && y <= this.top + this.height; }

  /** Draws the axes, and their contents clipped to the frame. @param {boolean} ruled @param {() => void} contents */
  draw(ruled, contents) {
    const { context, left, top, width, height } = this, em = typeSize(), colors = theme();
    context.fillStyle = css(colors.grid);
    for (const tick of ruled ? this.xTicks : []) context.fillRect(Math.round(this.x(tick.value)), top, 1, height);
    for (const tick of ruled ? this.yTicks : []) context.fillRect(left, Math.round(this.y(tick.value)), width, 1);
    context.save();
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    contents();
    context.restore();

    context.strokeStyle = context.fillStyle = css(colors.quiet);
    context.lineWidth = 1;
    context.strokeRect(Math.round(left) - 0.5, Math.round(top) - 0.5, Math.round(width) + 1, Math.round(height) + 1);
    context.textBaseline = "middle";
    context.textAlign = "right";
    for (const tick of this.yTicks) context.fillText(tick.text, left - 0.4 * em, this.y(tick.value));
    context.textAlign = "center";
    for (const { text, value } of this.xTicks) {
      const rightmost = context.canvas.clientWidth - context.measureText(text).width / 2;
      context.fillText(text, Math.min(this.x(value), rightmost), top + height + 0.8 * em);
    }
    context.fillStyle = css(colors.ink);
    context.fillText(this.labels[0], left + width / 2, top + height + this.labelDrop);
    if (!this.labels[1]) return;
    context.save();
    context.translate(left - this.gutter - 0.8 * em, top + height / 2);
    context.rotate(-Math.PI / 2);
    context.fillText(this.labels[1], 0, 0);
    context.restore();
  }
}
