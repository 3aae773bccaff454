// Places text beside things, clear of lines, bodies and other text, as labels.go and obstacles.go do for figures.

import { boxOf, distanceTo, middleOf, reachOf } from "./silhouette.js";
import { clamp } from "./vector.js";

/** @typedef {import("./silhouette.js").Silhouette} Silhouette */

/**
 * @typedef {object} Label
 * @property {number | string} key the same in every frame
 * @property {string} text
 * @property {number[]} [color]
 * @property {Silhouette} subject what it names
 * @property {number} side the angle that it prefers, clockwise from the right
 */

/** A side of a label's subject, and the number of steps away from it. @typedef {{side: number, ring: number}} Spot */

/** Left, top, right and bottom. @typedef {number[]} Box */

const labelSides = 16, turnCost = 0.1, lineCost = 1, bodyCost = 2;
/** A label so near another's subject could be taken to name that. In a crowd every place is near something. */
const nearPixels = 20, confusionCost = 0.5, crowd = 24;
/** How far a label moves around its subject from one picture to the next, in radians. */
const maxLabelTurn = 0.4;
/** A label may stand off by labelRings − 1 steps of ringGap pixels, at ringCost each, and moves by ringStep of one in a picture. */
const labelRings = 3, ringGap = 10, ringCost = 0.25, ringStep = 0.5;
/** The side of a cell of the obstacles, in pixels. */
const cellSide = 4;

/** @param {number} from @param {number} to */
const turn = (from, to) => to - from - 2 * Math.PI * Math.round((to - from) / (2 * Math.PI));

/** Where a picture has lines, bodies and text. */
export class Obstacles {
  /** @param {number} width @param {number} height @param {Box[]} texts */
  constructor(width, height, texts) {
    this.width = width;
    this.height = height;
    this.texts = texts;
    this.columns = Math.floor(width / cellSide) + 1;
    this.cells = new Uint8Array(this.columns * (Math.floor(height / cellSide) + 1));
  }

  /** Visits each cell that a box touches, with its index and its middle.
   * @param {Box} box @param {(i: number, x: number, y: number) => void} visit */
  eachCell([left, top, right, bottom], visit) {
    for (let y = Math.floor(Math.max(top, 0) / cellSide); y * cellSide <= Math.min(bottom, this.height); y++) {
      for (let x = Math.floor(Math.max(left, 0) / cellSide); x * cellSide <= Math.min(right, this.width); x++) {
        visit(y * this.columns + x, (x + 0.5) * cellSide, (y + 0.5) * cellSide);
      }
    }
  }

  /** @param {number[]} from @param {number[]} to */
  addLine([x, y], [toX, toY]) {
    const steps = clamp(Math.ceil(Math.hypot(toX - x, toY - y) / cellSide), 1, this.width + this.height);
    for (let i = 0; i <= steps; i++) {
      const atX = x + (toX - x) * i / steps, atY = y + (toY - y) * i / steps;
      this.eachCell([atX, atY, atX, atY], cell => { this.cells[cell] |= lineCost; });
    }
  }

  /** @param {Silhouette} silhouette */
  addBody(silhouette) {
    this.eachCell(boxOf(silhouette), (cell, x, y) => {
      if (distanceTo(silhouette, x, y) <= cellSide / 2) this.cells[cell] |= bodyCost;
    });
  }

  /** The cost of the kinds of thing in a box, plus the share of it that they cover; infinite off the picture or on text. @param {Box} box */
  cost(box) {
    const [left, top, right, bottom] = box;
    if (!(left >= 0 && top >= 0 && right <= this.width && bottom <= this.height)) return Infinity;
    if (this.texts.some(text => left < text[2] && text[0] < right && top < text[3] && text[1] < bottom)) return Infinity;
    let kinds = 0, covered = 0, all = 0;
    this.eachCell(box, cell => {
      kinds |= this.cells[cell];
      covered += Math.min(this.cells[cell], 1);
      all++;
    });
    return kinds + covered / all;
  }
}

/** The box of an extent that is clear of a subject. @param {Silhouette} subject @param {Spot} spot @param {number[]} extent */
function boxBeside(subject, { side, ring }, [width, height]) {
  const cos = Math.cos(side), sin = Math.sin(side), [x, y] = middleOf(subject);
  const distance = reachOf(subject, [cos, sin]) + 1.5 * cellSide + ringGap * ring;
  const left = x + distance * cos + (clamp(2 * cos, -1, 1) - 1) * width / 2;
  const top = y + distance * sin + (clamp(2 * sin, -1, 1) - 1) * height / 2;
  return [left, top, left + width, top + height];
}

/** @param {Box} box @param {Silhouette} subject */
function isNear([left, top, right, bottom], subject) {
  const [x, y] = middleOf(subject);
  return distanceTo(subject, clamp(x, left, right), clamp(y, top, bottom)) < nearPixels;
}

/** Keeps each label on its side until that is blocked, and then moves it round by degrees. */
export class LabelPlacer {
  /** @type {Map<Label["key"], {now: Spot, goal: Spot}>} */
  places = new Map();
  /** Whether a label has further to go. */
  moving = false;

  /** Returns each label's box, or nothing where there is no room. The first choose first.
   * @param {Label[]} labels @param {Obstacles} obstacles @param {(text: string) => number[]} measure */
  place(labels, obstacles, measure) {
    const before = this.places;
    this.places = new Map();
    this.moving = false;
    return labels.map(({ key, text, subject, side: preferred }) => {
      const extent = measure(text), others = labels.length > crowd ? [] : labels.filter(other => other.key !== key);
      const cost = (/** @type {Spot} */ spot) => {
        const box = boxBeside(subject, spot, extent);
        return obstacles.cost(box) + (others.some(other => isNear(box, other.subject)) ? confusionCost : 0);
      };
      const first = { side: preferred, ring: 0 };
      let { now, goal } = before.get(key) ?? { now: first, goal: first }, least = cost(goal) + ringCost * goal.ring - 2 * turnCost;
      for (let ring = 0; ring < labelRings && ringCost * ring < least; ring++) {
        for (let i = 0; i < labelSides; i++) {
          const spot = { side: preferred + 2 * Math.PI * i / labelSides, ring };
          const total = cost(spot) + ringCost * ring + turnCost * Math.abs(turn(now.side, spot.side));
          if (total < least) [least, goal] = [total, spot];
        }
      }
      if (least === Infinity) return undefined;
      now = {
        side: now.side + clamp(turn(now.side, goal.side), -maxLabelTurn, maxLabelTurn),
        ring: now.ring + clamp(goal.ring - now.ring, -ringStep, ringStep),
      };
      if (!before.has(key) || cost(now) === Infinity) now = goal;
      this.moving ||= Math.abs(turn(now.side, goal.side)) > 1e-9 || now.ring !== goal.ring;
      this.places.set(key, { now, goal });
      const box = boxBeside(subject, now, extent);
      obstacles.texts.push(box);
      return box;
    });
  }
}
