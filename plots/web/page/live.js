// Connects the live page to simsh's server, as its host or as a guest. It outlasts any number of failed requests.

import { byId, notify, setText } from "./dom.js";
import { guestToken, join } from "./live-join.js";
import { showLive } from "./live-page.js";

/** @typedef {import("./wire.js").Command} Command */

/** In milliseconds. After a number of quick tries the page says that simsh has gone, and goes on trying slowly. */
const quickRetry = 150, quickTries = 8, slowRetry = 2000;
/** Between two moves of the pointer, which keeps a guest within its rate. */
const moveInterval = 20;

/** @type {Command[]} */
const outbox = [];
let version = "", gone = false;

const sleep = (/** @type {number} */ time) => new Promise(resolve => setTimeout(resolve, time));

/** @param {string} path @param {Record<string, string>} query */
function addressOf(path, query = {}) {
  const guest = guestToken();
  return `${path}?${new URLSearchParams(guest ? { ...query, guest } : query)}`;
}

/** Tries again if the request fails, or simsh is too busy. @param {string} address @param {RequestInit} [request] */
async function fetchWithRetry(address, request) {
  for (let tries = 0; tries < quickTries && !gone; tries++) {
    const response = await fetch(address, request).catch(() => {});
    if (response && response.status !== 429 && response.status < 500) return response;
    await sleep(quickRetry);
  }
  return undefined;
}

/** Whether a command makes an earlier one needless. @param {Command} later @param {Command} earlier */
function replaces(later, earlier) {
  return ["point", "drag", "set", "detail"].includes(later.verb) &&
    later.verb === earlier.verb && later.down === earlier.down && later.name === earlier.name && later.model === earlier.model;
}

/** Sends commands one at a time, to keep their order. @param {Command} command */
async function send(command) {
  const stale = outbox.findIndex((other, i) => i > 0 && replaces(command, other));
  if (stale > 0) outbox.splice(stale, 1);
  const sending = outbox.length > 0;
  outbox.push(command);
  for (; !sending && outbox.length > 0; outbox.shift()) {
    const pause = outbox[0].verb === "point" && sleep(moveInterval);
    await fetchWithRetry(addressOf("command"), { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(outbox[0]), keepalive: true });
    await pause;
  }
}

/** @param {boolean} isGone */
function setGone(isGone) {
  if (isGone === gone) return;
  gone = isGone;
  notify(gone ? "simsh has gone, or cannot be reached. This is the last picture that it sent." : "");
  if (gone) setText(byId("state"), "");
  for (const control of document.querySelectorAll("#play, #step, #reset, #skip, #rerun, #speed, :is(#controls, #parameters) :is(input, select, button)")) {
    control.toggleAttribute("disabled", gone);
  }
}

async function next() {
  for (let failures = 0; ; failures++) {
    try {
      const response = await fetch(addressOf("frame", { after: version }));
      if (response.ok) {
        const data = await response.arrayBuffer();
        version = response.headers.get("Frame-Version") ?? "";
        setGone(false);
        return { data, resumed: failures > 0 };
      }
      if (response.status === 401) await join();
    } catch {
      // The network may come back.
    }
    version = ""; // An answer then comes at once, even if nothing has changed.
    setGone(failures >= quickTries);
    await sleep(gone ? slowRetry : quickRetry);
  }
}

/** @param {string} path */
async function file(path) {
  const response = await fetchWithRetry(path);
  return response?.status === 200 ? response.blob().catch(() => undefined) : undefined;
}

showLive({ next, send, file });
