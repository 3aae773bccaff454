// The script's own keys: from the keyboard, and from buttons on a touch screen.

import { isTaken, keyName, shortcutsNeedAlt } from "./controls.js";
import { byId, element, rebuild } from "./dom.js";

/** @type {Record<string, string | undefined>} */
const symbols = { left: "←", right: "→", up: "↑", down: "↓" };

export class Keyboard {
  /** The names of the keys that are held, by what holds each. @type {Map<string, string>} */
  held = new Map();
  /** Whether the script uses keys. */
  wanted = false;
  /** @type {string[]} */
  known = [];
  touchScreen = matchMedia("(any-pointer: coarse)").matches;

  /** @param {import("./live-page.js").Send} send */
  constructor(send) {
    this.send = send;
    addEventListener("keydown", event => {
      const name = keyName(event);
      if (event.key === "Meta") this.releaseAll(); // A Mac reports no key's release while that is down.
      if (!name || !this.wanted || event.altKey || isTaken(event)) return;
      event.preventDefault();
      this.hold(event.code || name, name);
    });
    addEventListener("keyup", event => this.release(event.code || keyName(event) || ""));
    for (const type of ["blur", "pagehide"]) addEventListener(type, () => this.releaseAll());
    addEventListener("pointerdown", event => {
      this.touchScreen ||= event.pointerType === "touch";
      this.showKeypad();
    });
  }

  /** Tells simsh all that are held, so one message makes up for any that was lost. */
  report() { this.send({ verb: "keys", keys: [...new Set(this.held.values())] }); }

  /** @param {string} holder @param {string} name */
  hold(holder, name) {
    if (this.held.has(holder)) return;
    this.held.set(holder, name);
    this.report();
  }

  /** @param {string} holder */
  release(holder) { if (this.held.delete(holder)) this.report(); }

  releaseAll() {
    if (this.held.size === 0) return;
    this.held.clear();
    this.report();
  }

  /** @param {import("./wire.js").Reads} reads */
  show({ keyboard, keys }) {
    if (keyboard !== this.wanted) shortcutsNeedAlt(keyboard);
    this.wanted = keyboard;
    this.known = keys;
    this.showKeypad();
  }

  showKeypad() {
    const keypad = byId("keypad"), keys = this.touchScreen ? this.known : [];
    keypad.hidden = keys.length === 0;
    rebuild(keypad, keys, () => keys.map(name => Object.assign(element("button", symbols[name] ?? name), { ariaLabel: name, tabIndex: -1,
      onpointerdown: (/** @type {PointerEvent} */ event) => this.press(event, name), oncontextmenu: () => false })));
  }

  /** The window hears of the release, since the button may have been replaced by then. @param {PointerEvent} press @param {string} name */
  press(press, name) {
    const holder = `pointer ${press.pointerId}`, over = new AbortController();
    press.preventDefault();
    this.hold(holder, name);
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(type, event => {
        if (event.pointerId !== press.pointerId) return;
        this.release(holder);
        over.abort();
      }, { signal: over.signal });
    }
  }
}
