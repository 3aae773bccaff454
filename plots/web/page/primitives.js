// Draws primitives: lines, arrows, polygons, markers, text and images. Their styles all come with the frame.

import { fail, typeSize } from "./dom.js";
import { drawImage } from "./image.js";
import { css, onDark, theme } from "./theme.js";
import { between, clamp, plus } from "./vector.js";
import { placeAt } from "./wire.js";

/** @typedef {import("./wire.js").Style} Style */
/** @typedef {import("./vector.js").Vector} Vector */
/** @typedef {{seen: Vector[], restLength: number, text: string}} Primitive its points in the camera's space,
 * and its rest length in pixels */
/** @typedef {{under: CanvasRenderingContext2D, over: CanvasRenderingContext2D, texts: number[][]}} Layers the 2D canvases
 * behind and before the bodies, and the boxes that text has taken */
/** @typedef {Pick<import("./camera.js").Camera, "is3D" | "span" | "height" | "toView" | "pixel" | "magnification">} Projection */
/** @typedef {import("./batches.js").Batches} Batches */
/** @typedef {Partial<Pick<Batches, "viewLine" | "lines" | "overlay">> & {camera: Projection}} Target with no batches, lines go to the layers */

/** Beyond so many in a frame, decorated lines are drawn plain, which keeps the page quick. */
const maxDecorated = 300;
/** A line is drawn solid if it is so many pixels long, as it can be when zoomed in, that its dashes would take too long. */
const maxDashedLength = 20000;

/** How much wider a field's arrow is if it is too strong for the scale. */
const bolder = 1.8;

/** The page's pixels for one of a style. Marks grow with the type, and are heavier than in a figure, for projectors. */
export const styleScale = () => typeSize() / 11;

/** Draws primitives of one style. Lines and arrows go to WebGL, and the rest to a 2D canvas. */
export class Brush {
  /** @param {Target} batches @param {Layers} layers @param {Style} style @param {number} scale */
  constructor(batches, layers, style, scale) {
    this.batches = batches;
    this.camera = batches.camera;
    this.style = style;
    this.scale = scale;
    this.color = theme().dark ? onDark(style.color) : style.color;
    this.width = style.width * scale;
    this.batch = style.overlay ? batches.overlay : batches.lines;
    this.context = style.overlay ? layers.over : layers.under;
    this.texts = layers.texts;
  }

  /** @param {Vector} from @param {Vector} to */
  segment(from, to) {
    const { batches, camera, context } = this;
    // In a flat view a field must lie under polygons, which WebGL's lines do not.
    const underPolygons = this.style.field > 0 && !camera.is3D;
    if (batches.viewLine && !underPolygons) return batches.viewLine(from, to, this.width, this.color, this.batch);
    Object.assign(context, { strokeStyle: css(this.color), lineWidth: this.width });
    context.beginPath();
    for (const [x, y] of this.pixels([from, to])) context.lineTo(x, y);
    context.stroke();
  }

  /** The step on the screen between two points, with y upwards. @param {Vector} from @param {Vector} to */
  screenStep(from, to) {
    const [fromX, fromY] = this.camera.pixel(from), [toX, toY] = this.camera.pixel(to);
    return [toX - fromX, fromY - toY];
  }

  /** Moves a point by so many pixels along a direction on the screen, and to its right.
   * @param {Vector} seen @param {number[]} direction of length 1 @param {number} along @param {number} across */
  shifted(seen, [x, y], along, across) {
    return plus(seen, [along * x + across * y, along * y - across * x, 0], 1 / (this.camera.magnification(seen) || Infinity));
  }

  /** @param {Primitive} primitive */
  line({ seen, restLength }) {
    const { pattern, dashes } = this.style;
    const points = pattern && seen.length === 2 ? this.decorated(pattern, seen[0], seen[1], restLength) : seen;
    if (dashes) return this.dashed(points, dashes.map(length => length * this.scale));
    for (let i = 1; i < points.length; i++) this.segment(points[i - 1], points[i]);
  }

  /** Lays a pattern out as Pattern.layOut does in Go.
   * @param {import("./wire.js").Pattern} pattern @param {Vector} from @param {Vector} to @param {number} restLength */
  decorated({ motif, lead, repeats, amplitude, defaultLength, minLength }, from, to, restLength) {
    const step = this.screenStep(from, to), length = Math.hypot(...step), rest = restLength || defaultLength * this.scale;
    if (!(Math.min(2 * length, rest) >= minLength)) return [from, to];
    const steps = Math.floor((Math.round(clamp(rest / repeats.per, repeats.min, repeats.max)) + 0.5) * motif.length);
    const size = clamp(rest / amplitude.per, amplitude.min, amplitude.max * this.scale), direction = step.map(part => part / length);
    const points = Array.from({ length: steps + 1 }, (_, i) => {
      const [along, across] = motif[i % motif.length];
      return this.shifted(between(from, to, lead + (1 - 2 * lead) * i / steps), direction, size * along, size * across);
    });
    return [from, ...points, to];
  }

  /** @param {Vector[]} points @param {number[]} lengths of dash and gap in turn */
  dashed(points, lengths) {
    let index = 0, left = lengths[0];
    for (let i = 1; i < points.length; i++) {
      const from = points[i - 1], to = points[i], length = Math.hypot(...this.screenStep(from, to));
      if (!(length < maxDashedLength)) {
        this.segment(from, to);
        continue;
      }
      for (let done = 0; done < length;) {
        const end = Math.min(done + left, length);
        if (index % 2 === 0) this.segment(between(from, to, done / length), between(from, to, end / length));
        left -= end - done;
        done = end;
        if (left > 1e-6) continue;
        index = (index + 1) % lengths.length;
        left = lengths[index];
      }
    }
  }

  /** @param {{seen: Vector[]}} primitive */
  arrow({ seen }) {
    const tail = seen[0], tip = seen[seen.length - 1], step = this.screenStep(tail, tip), length = Math.hypot(...step);
    if (!(length > 0)) return;
    const head = Math.min(3 * this.scale + 3.6 * this.width, 0.6 * length), direction = step.map(part => part / length);
    this.segment(tail, tip);
    for (const side of [-1, 1]) this.segment(this.shifted(tip, direction, -head, 0.38 * side * head), tip);
  }

  /** Shortens a field's arrow as Scene.toScale does in Go. @param {Vector[]} ends @param {number} share of the full strength */
  fieldArrow([tail, tip], share) {
    const shown = Math.min(share, 1);
    this.width = this.style.width * this.scale * (share > 1 ? bolder : 1);
    this.arrow({ seen: [between(tail, tip, (1 - shown) / 2), between(tail, tip, (1 + shown) / 2)] });
  }

  /** The pixels of the points that lie before the eye. @param {Vector[]} seen */
  pixels(seen) { return seen.filter(point => this.camera.magnification(point) > 0).map(point => this.camera.pixel(point)); }

  /** @param {number[][]} corners */
  fill(corners) {
    const { context } = this;
    context.fillStyle = css(this.color);
    context.beginPath();
    for (const [x, y] of corners) context.lineTo(x, y);
    context.fill();
  }

  /** @param {Primitive} primitive */
  polygon({ seen }) { this.fill(this.pixels(seen)); }

  /** @param {Primitive} primitive */
  marker({ seen }) {
    const { scale } = this, outline = this.style.outline ?? [];
    for (const [x, y] of this.pixels(seen)) this.fill(outline.map(([dx, dy]) => [x + scale * dx, y + scale * dy]));
  }

  /** @param {Primitive} primitive */
  text({ seen, text }) {
    const { context } = this, font = `${this.style.size * this.scale}px system-ui, sans-serif`;
    context.save();
    Object.assign(context, { font, fillStyle: css(this.color), textAlign: "center", textBaseline: "middle" });
    const halfWidth = context.measureText(text).width / 2, halfHeight = this.style.size * this.scale / 2;
    for (const [x, y] of this.pixels(seen)) {
      context.fillText(text, x, y);
      this.texts.push([x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight]);
    }
    context.restore();
  }
}

/** @param {Target} batches @param {Layers} layers @param {import("./wire.js").Primitives} primitives */
export function drawPrimitives(batches, layers, primitives) {
  const { camera } = batches, { styles, headers, points, restLengths, texts, strengths, fullStrengths } = primitives, scale = styleScale();
  let decorated = 0;
  for (let i = 0; i < headers.length; i += 2) if (styles[headers[i]].pattern) decorated++;
  const brushes = styles.map(style => new Brush(batches, layers, decorated > maxDecorated ? { ...style, pattern: null } : style, scale));
  // Images lie under all else, whatever their place in the list.
  for (let i = 0, next = 0; i < restLengths.length; next += headers[2 * i++ + 1]) {
    const image = primitives.images[i];
    if (image) drawImage(layers.under, camera, [next, next + 1].map(n => placeAt(primitives, points, n)), image);
  }
  for (let i = 0, next = 0; i < restLengths.length; i++) {
    const brush = brushes[headers[2 * i]], { kind, flatOnly, field } = brush.style, seen = new Array(headers[2 * i + 1]);
    for (let n = 0; n < seen.length; n++) seen[n] = camera.toView(placeAt(primitives, points, next + n));
    next += seen.length;
    if (seen.length === 0 || kind === "image" || flatOnly && camera.is3D) continue;
    if (!brush[kind]) fail(`This page cannot draw the primitive "${kind}".`);
    if (strengths[i] > 0) brush.fieldArrow(seen, strengths[i] / fullStrengths[field - 1]);
    else brush[kind]({ seen, restLength: restLengths[i] / camera.span * camera.height / 2, text: texts[i] ?? "" });
  }
}
