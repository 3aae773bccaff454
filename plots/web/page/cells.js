// Grids and fields, and their key, which also chooses what to paint with.

import { formatNumber, Plot } from "./axes.js";
import { element, rebuild, styled } from "./dom.js";
import { drawOnPlot } from "./drawing.js";
import { recolored } from "./scale.js";
import { css, legible, theme } from "./theme.js";

/** @typedef {import("./wire.js").Cells} Cells */

const topShade = 254;

/** The colour of each shade. @param {Cells} cells */
function shadesOf({ swatches, shades = new Uint8Array(), themed }) {
  const colors = theme();
  const lit = (/** @type {number[]} */ color) => colors.dark && swatches?.length === 2 ? colors.ink : legible(color, colors.dark);
  if (swatches) return swatches.map(({ value, color }) => !themed ? color : value === 0 ? colors.paper : lit(color));
  return Array.from({ length: shades.length / 4 }, (_, shade) => [...shades.subarray(4 * shade, 4 * shade + 4)]);
}

/** The value of each shade. @param {Cells} cells */
function valuesOf({ swatches, limits: [low, high] = [0, 1] }) {
  return swatches?.map(({ value }) => value) ?? Array.from({ length: topShade + 1 }, (_, shade) => low + (high - low) * shade / topShade);
}

/** The index in the data of the cell at a place, or -1. A history has only its last row. @param {Cells} cells @param {number[]} at */
function indexAt({ box, width, height, history }, [x, y]) {
  const column = Math.floor((x - box[0]) / (box[2] - box[0]) * width);
  const row = history ? height - 1 : Math.floor((y - box[1]) / (box[3] - box[1]) * height);
  return column >= 0 && column < width && row >= 0 && row < height ? column + width * row : -1;
}

/** Whether there is a cell to paint at a place. @param {Cells} cells @param {number[]} at */
export const hasCellAt = (cells, at) => !cells.labels && (cells.unbounded || indexAt(cells, at) >= 0);

/** A pixel for each cell. */
class Bitmap {
  canvas = element("canvas");
  image = new ImageData(1, 1);

  /** @param {import("./axes.js").Plot} plot @param {Cells} cells */
  draw(plot, cells) {
    const { context } = plot, x = plot.x(cells.box[0]), y = plot.y(cells.box[1]);
    const width = plot.x(cells.box[2]) - x, height = plot.y(cells.box[3]) - y;
    this.fill(cells);
    context.save();
    context.imageSmoothingEnabled = Math.abs(width) * devicePixelRatio < cells.width;
    // A reversed axis needs a transform, since drawImage does not mirror for a negative size.
    context.transform(width, 0, 0, height, x, y);
    context.clearRect(0, 0, 1, 1);
    context.drawImage(this.canvas, 0, 0, 1, 1);
    context.restore();
  }

  /** @param {Cells} cells */
  fill(cells) {
    const { width, height, data, bits, scale } = cells;
    if (this.image.width !== width || this.image.height !== height) this.image = new ImageData(width, height);
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const pixels = new Uint32Array(this.image.data.buffer), inks = new Uint32Array(256), count = pixels.length;
    new Uint8ClampedArray(inks.buffer).set((scale ? recolored(valuesOf(cells), valuesOf(scale), shadesOf(scale)) : shadesOf(cells)).flat());
    if (bits === 1) for (let i = 0; i < count; i++) pixels[i] = inks[data[i >> 3] >> (i & 7) & 1];
    else if (bits === 8) for (let i = 0; i < count; i++) pixels[i] = inks[data[i]];
    else for (let i = 0; i < count; i++) pixels[i] = data[3 * i] | data[3 * i + 1] << 8 | data[3 * i + 2] << 16 | 255 << 24;
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
  }
}

export class CellPainter {
  key = styled("div", "key");
  whole = new Bitmap();
  detail = new Bitmap();
  /** The value that was chosen in the key. @type {number | undefined} */
  chosen;

  /** @param {CanvasRenderingContext2D} context @param {Cells} cells @param {number[]} window left, bottom, right, top
   * @param {import("./wire.js").Primitives} [drawing] */
  draw(context, cells, [left, bottom, right, top], drawing) {
    const aspect = Math.abs((right - left) / (bottom - top)), maxSlender = 8;
    const square = !cells.history && Math.max(aspect, 1 / aspect) <= maxSlender;
    const labels = cells.labels ?? ["x", cells.history ? "frame" : "y"];
    const plot = new Plot(context, [left, right], [bottom, top], { labels, square, whole: !cells.labels });
    plot.draw(false, () => {
      this.whole.draw(plot, cells);
      if (cells.detail) this.detail.draw(plot, cells.detail);
      if (drawing) drawOnPlot(plot, drawing);
    });
    return plot;
  }

  /** @param {Cells} cells */
  brush({ swatches, limits }) {
    if (swatches) return (swatches.find(({ value }) => value === this.chosen) ?? swatches.find(({ value }) => value > 0) ??
      swatches[0]).value;
    return limits ? limits[1] : 0xffffff;
  }

  /** What a stroke that starts at a place paints: the brush, or the first colour if the brush's is there already.
   * @param {Cells} cells @param {number[]} at */
  strokeValue(cells, at) {
    const finest = cells.detail && !cells.history && indexAt(cells.detail, at) >= 0 ? cells.detail : cells;
    const { data, swatches } = finest, brush = this.brush(cells), i = indexAt(finest, at);
    const shade = finest.bits === 1 ? data[i >> 3] >> (i & 7) & 1 : data[i];
    return i >= 0 && swatches?.[shade]?.value === brush ? swatches[0].value : brush;
  }

  /** @param {Cells | undefined} own @param {boolean} paintable */
  showKey(own, paintable) {
    const cells = own?.scale ?? own;
    const maxSwatches = 12, brush = cells && this.brush(cells);
    rebuild(this.key, [paintable, cells?.swatches, cells?.limits?.map(limit => formatNumber(limit)), cells?.colormap, brush, theme().dark], () => {
      if (!cells) return [];
      const shades = shadesOf(cells).map(css);
      const sample = (/** @type {string} */ background) => {
        const made = element("i");
        made.style.background = background;
        return made;
      };
      if (cells.limits) {
        const scale = Object.assign(sample(`linear-gradient(to right, ${shades.join()})`), { className: "scale" });
        return [formatNumber(cells.limits[0]), scale, formatNumber(cells.limits[1])];
      }
      const entries = (cells.swatches ?? []).slice(0, maxSwatches).map(({ value, name }, i) => {
        const entry = element(paintable ? "button" : "span", sample(shades[i]), name || formatNumber(value));
        if (paintable) entry.ariaPressed = String(value === brush);
        entry.onclick = () => {
          this.chosen = value;
          this.showKey(cells, paintable);
        };
        return entry;
      });
      return paintable && entries.length ? ["Paint with", ...entries] : entries;
    });
  }
}
