// The speed menu and the keyboard's shortcuts, which press the buttons.

import { byId, element } from "./dom.js";

const speeds = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 10, 30, 100];

/** The keys of each button, and what it does if its label does not say. @type {Record<string, {keys: string[], does?: string}>} */
const shortcuts = {
  play: { keys: ["space", "p"] }, step: { keys: ["right", "."] }, reset: { keys: ["r"] },
  skip: { keys: ["e"], does: "finish the script at full speed" }, rerun: { keys: ["a"], does: "run the script again" },
  depth: { keys: ["v"] }, fit: { keys: ["f"], does: "show everything" }, save: { keys: ["s"], does: "save the picture" }, theme: { keys: ["d"] },
};

/** @type {Record<string, string | undefined>} */
const namesByCode = { Minus: "-", Equal: "=", Comma: ",", Period: ".", Slash: "/", BracketLeft: "[", BracketRight: "]", Space: "space" };

export const speedMenu = /** @type {HTMLSelectElement} */ (byId("speed"));

let needsAlt = false;

/** A key's name among Go's KeyNames: what it types, or else what it would type on a plain US keyboard. @param {KeyboardEvent} event */
export function keyName({ key, code }) {
  const typed = /^(?:Arrow)?(Left|Right|Up|Down|Enter|Shift|Backspace|Escape|[A-Za-z0-9+\-=,./[\]])$/.exec(key) ?? /^(?:Key|Digit)(.)$/.exec(code);
  return typed?.[1].toLowerCase() ?? namesByCode[code];
}

/** Whether a key is for the browser, or for the element that has the focus. @param {KeyboardEvent} event */
export function isTaken(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey) return true;
  if (!(target instanceof HTMLElement) || event.altKey) return false;
  if (target.matches("button, a, [type=checkbox]")) return key === " " || key === "Enter";
  return target.matches("[type=range]") ? key.startsWith("Arrow") : target.matches("input, select");
}

/** Leaves the plain keys to the script, or takes them back. @param {boolean} on */
export function shortcutsNeedAlt(on) {
  needsAlt = on;
  const prefix = on ? "Alt+" : "";
  for (const [id, { keys, does }] of Object.entries(shortcuts)) {
    byId(id).title = keys.map(key => prefix + key[0].toUpperCase() + key.slice(1)).join(" or ") + (does ? `: ${does}` : "");
  }
  speedMenu.title = `${prefix}+ and ${prefix}−`;
}

/** @param {(speed: number) => void} setSpeed @param {Record<string, () => void>} keys any more, by name */
export function watchControls(setSpeed, keys = {}) {
  speedMenu.append(...speeds.map(speed => Object.assign(element("option", `${speed}×`), { value: speed })));
  speedMenu.value = "1";
  speedMenu.onchange = () => setSpeed(Number(speedMenu.value));
  const shift = (/** @type {number} */ by) => {
    speedMenu.value = String(speeds[speedMenu.selectedIndex + by] ?? speedMenu.value);
    setSpeed(Number(speedMenu.value));
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = { "+": () => shift(1), "=": () => shift(1), "-": () => shift(-1), ...keys };
  for (const [id, shortcut] of Object.entries(shortcuts)) {
    for (const key of shortcut.keys) actions[key] = () => byId(id).offsetParent && byId(id).click();
  }
  shortcutsNeedAlt(false);
  addEventListener("keydown", event => {
    const action = actions[keyName(event) ?? ""];
    if (!action || isTaken(event) || event.altKey !== needsAlt) return;
    event.preventDefault();
    action();
  });

  // What the pointer has used gives up the focus, or it would take the next Space or arrow. What the keyboard has reached keeps it.
  let byPointer = false;
  addEventListener("pointerdown", () => { byPointer = true; }, true);
  addEventListener("keydown", () => { byPointer = false; }, true);
  /** @type {(selector: string) => (event: Event) => void} */
  const release = selector => () => byPointer && document.activeElement?.matches(selector) && /** @type {HTMLElement} */ (document.activeElement).blur();
  addEventListener("click", release("button, [type=checkbox]"));
  addEventListener("change", release("select"));
  addEventListener("pointerup", event => needsAlt && release("[type=range]")(event));
}
