// Free-body diagrams, drawn as render_forces.go draws them in figures.

import { typeSize } from "./dom.js";
import { styleScale } from "./primitives.js";
import { css, faded, onDark, theme } from "./theme.js";
import { plus } from "./vector.js";
import { placeAt } from "./wire.js";

/** A tail and a tip, in pixels. @typedef {number[][]} Arrow */
/** @typedef {import("./camera.js").Camera} Camera */

const forceWidth = 2.2, crowdedForceWidth = 1;
/** In widths; it parts two arrows that would lie on each other. */
const forceGap = 3;

/** Moves an arrow sideways by the least that leaves it a gap from each of some others that it runs along.
 * @param {Arrow} arrow @param {Arrow[]} others @param {number} gap @returns {Arrow} */
function shiftClear(arrow, others, gap) {
  const parallel = 0.97, stepsInGap = 8, maxGaps = 3;
  const [[x, y], [tipX, tipY]] = arrow, length = Math.hypot(tipX - x, tipY - y), cos = (tipX - x) / length, sin = (tipY - y) / length;
  // How far to the side each of them lies, half way along the stretch that they share.
  const taken = others.flatMap(other => {
    const [[start, startSide], [end, endSide]] = other.map(([u, v]) => [(u - x) * cos + (v - y) * sin, (v - y) * cos - (u - x) * sin]);
    const from = Math.max(Math.min(start, end), 0), to = Math.min(Math.max(start, end), length);
    const runsAlong = Math.abs(end - start) > parallel * Math.hypot(end - start, endSide - startSide) && to - from > gap / 4;
    return runsAlong ? [startSide + (endSide - startSide) * ((from + to) / 2 - start) / (end - start)] : [];
  });
  for (let i = 0; taken.length > 0 && i <= 2 * stepsInGap * maxGaps; i++) {
    const shift = Math.ceil(i / 2) * (i % 2 * 2 - 1) * gap / stepsInGap;
    if (taken.every(side => Math.abs(side - shift) >= 0.95 * gap)) return arrow.map(([u, v]) => [u - shift * sin, v + shift * cos]);
  }
  return arrow;
}

/** A bold arrow has a dot on its tail, and an edge that sets it off from bodies and ropes.
 * @param {CanvasRenderingContext2D} context @param {Arrow} arrow @param {number} width @param {number[]} color @param {boolean} bold */
function drawArrow(context, [[x, y], [tipX, tipY]], width, color, bold) {
  const length = Math.hypot(tipX - x, tipY - y), cos = (tipX - x) / (length || 1), sin = (tipY - y) / (length || 1);
  const head = Math.min(3 * styleScale() + 3.6 * width, 0.6 * length), half = Math.min(width / 2, 0.38 * head);
  const side = [[0, half], [length - 0.8 * head, half], [length - head, 0.38 * head]];
  context.beginPath();
  for (const [along, across] of [...side, [length, 0], ...side.map(([u, v]) => [u, -v]).reverse()]) {
    context.lineTo(x + along * cos - across * sin, y + along * sin + across * cos);
  }
  context.closePath();
  context.fillStyle = css(color);
  if (!bold) return context.fill();
  Object.assign(context, { strokeStyle: css(faded(theme().paper, 0.85)), lineWidth: 0.6 * width });
  context.stroke();
  context.fill();
  context.beginPath();
  context.arc(x, y, 1.15 * width, 0, 2 * Math.PI);
  context.fill();
}

/** A bar as long as the arrow of a round force. It is left out when a zoom makes it too long.
 * @param {import("./primitives.js").Layers} layers @param {Camera} camera @param {import("./wire.js").ForceScale} scale */
function drawKey({ over: context, texts }, camera, { strongest, length, key, keyText }) {
  const em = typeSize(), width = context.measureText(keyText).width, bar = key / strongest * length / camera.span * camera.height / 2;
  const right = camera.width - 1.4 * em - width, left = right - bar, y = 2.4 * em;
  if (!(left > 0)) return;
  Object.assign(context, { fillStyle: css(theme().ink), textAlign: "left" });
  context.fillRect(left, y - em / 16, bar, em / 8);
  for (const x of [left, right]) context.fillRect(x - em / 16, y - em / 4, em / 8, em / 2);
  context.fillText(keyText, right + 0.4 * em, y);
  texts.push([left, y - em / 2, right + 0.4 * em + width, y + em / 2]);
}

/** Draws the arrows and their key, and returns the arrows with their labels.
 * @param {import("./primitives.js").Layers} layers @param {Camera} camera @param {import("./wire.js").World} world */
export function drawForces(layers, camera, world) {
  const arrows = /** @type {Arrow[]} */ ([]), labels = /** @type {import("./labels.js").Label[]} */ ([]);
  if (!world.forces) return { arrows, labels };
  const { kinds, headers, points, vectors, scale } = world.forces;
  const width = styleScale() * (scale.labelled ? forceWidth : crowdedForceWidth);
  const colors = kinds.map(({ color }) => theme().dark ? onDark(color) : color);
  for (let i = 0, firstNeighbour = 0; i < headers.length / 2; i++) {
    const body = headers[2 * i], kind = headers[2 * i + 1], at = placeAt(world, points, i);
    // In a crowd only one body's arrows are kept apart.
    if (!scale.labelled && body !== headers[2 * i - 2]) firstNeighbour = arrows.length;
    const ends = [at, plus(at, [...vectors.subarray(3 * i, 3 * i + 3)], scale.length / scale.strongest)].map(end => camera.toView(end));
    if (ends.some(end => camera.magnification(end) === 0)) continue;
    const arrow = shiftClear(ends.map(end => camera.pixel(end)), arrows.slice(firstNeighbour), forceGap * width), [tail, tip] = arrow;
    arrows.push(arrow);
    drawArrow(layers.over, arrow, width, colors[kind], scale.labelled);
    if (!scale.labelled) continue;
    const text = kinds[kind].name, name = `${body} ${text} `, nth = labels.filter(({ key }) => String(key).startsWith(name)).length;
    labels.push({
      key: name + nth, text, color: colors[kind], subject: { corners: [tip], radius: width }, side: Math.atan2(tip[1] - tail[1], tip[0] - tail[0]),
    });
  }
  drawKey(layers, camera, scale);
  return { arrows, labels };
}
