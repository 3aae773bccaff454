// The page of a replay, which holds its frames gzipped, in base64.

import { figure } from "./axes.js";
import { watchControls } from "./controls.js";
import { byId, setText } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { frameAt, shareGeometries } from "./history.js";
import { showLog, showSelected } from "./panel.js";
import { Viewer } from "./viewer.js";
import { clamp } from "./vector.js";
import { decode, placeAt } from "./wire.js";

async function unpack() {
  const text = atob(byId("frames").textContent ?? ""), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return decode(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

const frames = await unpack(), last = frames.length - 1, rate = Number(byId("frames").dataset.rate);
shareGeometries(frames);
const narrated = frames.some(frame => frame.log);
const viewer = new Viewer(), slider = /** @type {HTMLInputElement} */ (byId("time"));
let position = 0, shown = -1, speed = 1, request = 0;

/** @param {import("./wire.js").World | undefined} world */
function inspect(world) {
  const id = viewer.selected ?? -1, i = world?.ids.indexOf(id) ?? -1;
  if (!world || i < 0) return showSelected(undefined);
  const place = placeAt(world, world.centers, i).map(x => figure(x, 5));
  showSelected({ id, name: world.names[i] ?? `body ${id}`, facts: [["position", `(${place.join(", ")})`]] });
}

/** @param {number} to a frame's index, and the share of the way to the next */
function seek(to) {
  position = clamp(to, 0, last);
  if (Math.floor(position) === shown) return;
  slider.valueAsNumber = shown = Math.floor(position);
  const frame = frameAt(frames, shown);
  slider.ariaValueText = frame.clock;
  showLog(frame.log ?? [], narrated);
  inspect(frame.world);
  viewer.show(frame);
}

/** @param {number} to */
function stopAt(to) {
  cancelAnimationFrame(request);
  request = 0;
  setText(byId("play"), "Play");
  seek(to);
}

function play() {
  if (position === last) seek(0);
  setText(byId("play"), "Pause");
  const longestGap = 250; // in milliseconds; after a longer one the tab was hidden
  let before = performance.now();
  request = requestAnimationFrame(function advance(now) {
    seek(position + clamp(now - before, 0, longestGap) / 1000 * rate * speed);
    before = now;
    if (position === last) stopAt(last);
    else request = requestAnimationFrame(advance);
  });
}

Object.assign(slider, { max: last, hidden: false, oninput: () => stopAt(slider.valueAsNumber) });
byId("play").onclick = () => request ? stopAt(position) : play();
byId("step").onclick = () => stopAt(shown + 1);
byId("reset").onclick = () => stopAt(0);
watchControls(chosen => { speed = chosen; }, { "ArrowLeft": () => stopAt(shown - 1), ",": () => stopAt(shown - 1) });
watchGestures(viewer, {
  click(body) {
    viewer.selected = body;
    inspect(viewer.frame.world);
    viewer.redraw();
  },
});
seek(0);
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
