// The live page. It asks for a frame only when it is ready for one, so a slow tab just sees fewer.

import { speedMenu, watchControls } from "./controls.js";
import { byId, notify, setText } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { enlarge, showFigures } from "./live-figures.js";
import { showSliders } from "./live-sliders.js";
import { liveTool } from "./live-tool.js";
import { showLog, showSelected } from "./panel.js";
import { Viewer } from "./viewer.js";
import { decode } from "./wire.js";

/** @typedef {import("./wire.js").Command} Command */

const viewer = new Viewer();
/** @type {Command[]} */
const outbox = [];
let gone = false, playing = false, speed = 1;

/** Sends commands one at a time, to keep their order. A waiting move of the pointer gives way to a newer one. @param {Command} command */
async function send(command) {
  if (gone) return;
  const moves = ["point", "drag"].includes(command.verb);
  const stale = outbox.findIndex((other, i) => moves && i > 0 && other.verb === command.verb && other.down === command.down);
  if (stale > 0) outbox.splice(stale, 1);
  const sending = outbox.length > 0;
  outbox.push(command);
  for (; !sending && outbox.length > 0; outbox.shift()) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(outbox[0]), keepalive: true };
    await fetch("command", request).catch(() => {}); // The wait for a frame will find that simsh has gone.
  }
}

/** @param {import("./wire.js").Frame} frame */
function showControls(frame) {
  const { controls, log, world, cells, path } = frame;
  showLog(log ?? []);
  showFigures(frame);
  const modelled = Boolean(world ?? cells ?? path);
  for (const id of ["play", "step", "reset"]) byId(id).toggleAttribute("disabled", !modelled);
  document.body.classList.toggle("empty", !modelled);
  if (!controls) return setText(byId("state"), "working…");
  const { scripted, fastForward } = controls;
  ({ playing } = controls);
  if (controls.speed !== speed) speedMenu.value = String(speed = controls.speed);
  setText(byId("play"), playing ? "Pause" : "Play");
  const running = fastForward ? "fast-forward" : scripted ? "running the script" : "playing";
  setText(byId("state"), playing ? running : modelled ? "paused" : "no model has run");
  byId("skip").hidden = !scripted;
  byId("rerun").hidden = !controls.rerun;
  viewer.selected = controls.selected?.id;
  showSelected(controls.selected);
  showSliders(controls.sliders ?? [], (name, value) => send({ verb: "set", name, value }));
}

/** The frame after a version, or nothing if simsh does not answer. @param {string} version */
async function fetchFrame(version) {
  try {
    const response = await fetch(`frame?after=${version}`);
    return response.ok ? { data: await response.arrayBuffer(), version: response.headers.get("Frame-Version") ?? "" } : undefined;
  } catch {
    return undefined;
  }
}

async function watch() {
  for (let answer = await fetchFrame(""); answer;) {
    const next = fetchFrame(answer.version), [frame] = decode(answer.data);
    showControls(frame);
    await viewer.show(frame);
    answer = await next;
  }
  gone = true;
  notify("simsh has gone. This is the last picture that it sent.");
  setText(byId("state"), "");
  for (const control of document.querySelectorAll("#play, #step, #reset, #skip, #rerun, #speed, #sliders input"))
    control.toggleAttribute("disabled", true);
}

byId("play").onclick = () => send({ verb: playing ? "pause" : "play" });
for (const verb of ["step", "reset", "skip", "rerun"]) byId(verb).onclick = () => send({ verb });
byId("poster").onclick = () => enlarge();
watchControls(value => send({ verb: "speed", value }), { Escape: () => enlarge() });
watchGestures(viewer, liveTool(viewer, send));
watch();
