// What the script is doing: its state and buttons, its failure, its checks, its models and its guests.

import { speedMenu } from "./controls.js";
import { button, byId, element, rebuild, setText } from "./dom.js";
import { showSection } from "./panel.js";

/** @typedef {import("./wire.js").Status} Status */

let speed = 1;

/** @param {Status} status @param {boolean} modelled */
function stateOf({ failure, running, busy, guest, controls: { playing, scripted, fastForward } }, modelled) {
  if (guest) return `you are ${guest}${playing ? "" : " · paused"}`;
  if (failure) return "failed";
  if (running && (busy || !scripted && !playing)) return "working…";
  if (playing) return fastForward ? "fast-forward" : scripted ? "running the script" : "playing";
  return modelled ? "paused" : "no model has run";
}

/** @param {import("./wire.js").Failure | undefined} failure */
function showFailure(failure) {
  const banner = byId("failure"), [first, ...rest] = failure?.report.split("\n") ?? [], isNew = failure && banner.hidden;
  banner.hidden = !failure;
  byId("state").classList.toggle("bad", Boolean(failure));
  rebuild(banner, failure, () => failure ? [element("strong", first), rest.map(line => `\n${line}`).join("")] : []);
  if (isNew) document.documentElement.scrollTop = 0;
}

/** @param {{passed: number, failed: number}} checks */
function showChecks({ passed, failed }) {
  const badge = byId("checks"), all = passed + failed;
  Object.assign(badge, { hidden: all === 0, className: failed ? "bad" : "" });
  setText(badge, `${failed ? `✗ ${failed} of ` : "✓ "}${all} ${all === 1 ? "check" : "checks"} ${failed ? "failed" : "passed"}`);
}

/** @param {import("./wire.js").Model[]} models @param {import("./live-page.js").Send} send */
function showModels(models, send) {
  byId("models").hidden = models.length < 2;
  rebuild(byId("models"), models, () => models.map(({ id, name, shown }) =>
    Object.assign(button(name, () => send({ verb: shown ? "hide" : "show", model: id }), "minor"), { ariaPressed: String(shown), title: shown ? "Hide" : "Show" })));
}

/** @param {Status["sharing"]} sharing */
function showSharing(sharing) {
  rebuild(showSection("sharing", Boolean(sharing)), sharing, () => sharing ? [
    ...sharing.links.map(link => element("p", Object.assign(element("a", link), { href: link, target: "_blank", rel: "noreferrer" }))),
    element("p", element("small", "The link is not encrypted.")),
    element("p", sharing.guests.length ? `${sharing.guests.length} here: ` : "Nobody has joined yet.",
      ...sharing.guests.flatMap((name, i) => [i ? ", " : "", element("bdi", name)])),
  ] : []);
}

/** @param {Status} status @param {boolean} modelled @param {import("./live-page.js").Send} send */
export function showStatus(status, modelled, send) {
  const { controls } = status;
  document.body.classList.toggle("empty", !modelled);
  document.body.classList.toggle("guest", Boolean(status.guest));
  for (const id of ["play", "step", "reset"]) byId(id).toggleAttribute("disabled", !modelled);
  if (controls.speed !== speed) speedMenu.value = String(controls.speed);
  speed = controls.speed;
  setText(byId("play"), controls.playing ? "Pause" : "Play");
  setText(byId("state"), stateOf(status, modelled));
  byId("skip").hidden = !controls.scripted;
  byId("rerun").hidden = !status.rerun;
  showFailure(status.failure);
  showChecks(controls.checks);
  showModels(controls.models ?? [], send);
  showSharing(status.sharing);
}
