// The page of a replay, which holds its frames gzipped, in base64.

import { formatNumber } from "./axes.js";
import { watchControls } from "./controls.js";
import { byId, fail, whenVisible, notify, setText } from "./dom.js";
import { frameAt, shareGeometries } from "./history.js";
import { showOutput } from "./output.js";
import { showRecordings, showSelected } from "./panel.js";
import { Panes } from "./panes.js";
import { clamp, length, minus } from "./vector.js";
import { decode, placeAt } from "./wire.js";

async function unpack() {
  const text = atob(byId("frames").textContent ?? ""), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  if (data.byteLength === 0) throw new Error("there are no frames");
  return /** @type {import("./wire.js").Frame[]} */ (decode(data));
}

document.body.classList.toggle("inline", window.parent !== window);
const frames = await unpack().catch(() => {
  document.body.classList.add("empty");
  byId("play").parentElement?.remove();
  return fail("This replay cannot be opened. The file has been cut short or changed, or is too large for this device. Ask for it again.");
});
notify("");
shareGeometries(frames);
const last = frames.length - 1, rate = Number(byId("frames").dataset.rate), narrated = frames.some(frame => frame.printed);
const slider = /** @type {HTMLInputElement} */ (byId("time")), { recordings = [] } = frames[last];
const panes = new Panes(viewer => ({
  click(_, body) {
    viewer.selected = body;
    inspect(viewer);
    viewer.redraw();
  },
}));
let position = 0, shown = -1, speed = 1, request = 0;

/** @param {import("./viewer.js").Viewer} viewer */
function inspect({ selected: id = -1, frame: { world } }) {
  const i = world?.ids.indexOf(id) ?? -1;
  if (!world || i < 0) return showSelected(undefined);
  const roundOff = 1e-14 * length(minus(...world.bounds));
  const place = placeAt(world, world.centers, i).slice(0, world.flat ? 2 : 3).map(x => formatNumber(Math.abs(x) > roundOff ? x : 0, 5));
  showSelected({ id, name: world.names[i] ?? `body ${id}`, facts: [["position", `(${place.join(", ")}) m`]] });
}

/** @param {number} to a frame's index, and the share of the way to the next */
function seek(to) {
  position = clamp(to, 0, last);
  if (Math.floor(position) === shown) return;
  slider.valueAsNumber = shown = Math.floor(position);
  const frame = frameAt(frames, shown);
  slider.ariaValueText = frame.clock;
  showOutput(frame.printed ?? "", narrated);
  panes.show([frame]);
  inspect(panes.viewers[0]);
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
watchControls(chosen => { speed = chosen; }, { "left": () => stopAt(shown - 1), ",": () => stopAt(shown - 1) });
showRecordings(recordings, async i => new Blob([recordings[i].csv ?? ""]));
await whenVisible(document.body);
seek(0);
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
