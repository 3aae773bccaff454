// A message at the foot of the page. It stays until it is dismissed, or another takes its place.

import { button, byId, element } from "../page/dom.js";

/** With no text, removes the message. @param {string} text @param {Record<string, () => void>} actions by their labels */
export function toast(text = "", actions = {}) {
  const buttons = Object.entries({ ...actions, Close() {} }).map(([label, act]) => button(label, () => {
    toast();
    act();
  }));
  byId("toast").replaceChildren(element("span", text), ...buttons);
  byId("toast").hidden = !text;
}

/** Ends a toast that is only news, after a while. @param {string} text */
export function briefToast(text) {
  toast(text);
  const shown = byId("toast").firstChild, seconds = 8;
  setTimeout(() => shown?.isConnected && toast(), seconds * 1000);
}
