// The paths that bodies have taken.

import { faded } from "./theme.js";
import { Flag, placeAt } from "./wire.js";

/** @typedef {import("./wire.js").World} World */
/** @typedef {import("./batches.js").Batches} Batches */

/** @param {Batches} batches @param {World} world @param {(body: number) => number[]} colorOf @param {number} width */
export function drawTrails(batches, world, colorOf, width) {
  const { camera } = batches, pieces = world.trailPieces, totals = new Map(), passed = new Map();
  const finest = 3 / camera.height; // a pixel and a half
  for (let i = 0; i < pieces.length; i += 2) totals.set(pieces[i], (totals.get(pieces[i]) ?? 0) + pieces[i + 1]);
  for (let i = 0, start = 0; i < pieces.length; start += pieces[i + 1], i += 2) {
    const body = pieces[i], count = pieces[i + 1], before = passed.get(body) ?? 0, total = totals.get(body);
    const color = colorOf(body), fades = world.appearance[4 * body + 3] & Flag.fades;
    let from = camera.toView(placeAt(world, world.trails, start));
    for (let n = 1; n < count; n++) {
      const to = camera.toView(placeAt(world, world.trails, start + n));
      if (n < count - 1 && Math.abs(to[0] - from[0]) + Math.abs(to[1] - from[1]) < finest) continue;
      batches.viewLine(from, to, width, faded(color, fades ? 0.05 + 0.8 * (before + n) / total : 0.7));
      from = to;
    }
    passed.set(body, before + count);
  }
}
