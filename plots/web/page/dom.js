// The page's elements. Text from scripts enters only as text nodes, never as markup.

/** @param {string} id */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {...(Node | string)} children */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {string} className @param {...(Node | string)} children */
export const styled = (tag, className, ...children) => Object.assign(element(tag, ...children), { className });

/** @param {Node | string} label @param {() => void} onclick */
export const button = (label, onclick, className = "") => Object.assign(styled("button", className, label), { onclick });

/** Leaves unchanged text alone, so that it can be selected. @param {HTMLElement} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @type {WeakMap<HTMLElement, string>} */
const builtFrom = new WeakMap();

/** Replaces an element's children if what they show has changed.
 * @param {HTMLElement} parent @param {unknown} source @param {() => (Node | string)[]} build */
export function rebuild(parent, source, build) {
  const signature = JSON.stringify(source);
  if (builtFrom.get(parent) === signature) return;
  builtFrom.set(parent, signature);
  parent.replaceChildren(...build());
}

/** Shows a message over the picture, or with "" none. @param {string} text */
export function notify(text) {
  setText(byId("notice"), text);
  byId("notice").hidden = !text;
}

/** Gives a canvas a dot for each of the screen's. @param {HTMLCanvasElement} canvas */
export function fitCanvas(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio), height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** The size of the page's type, in pixels. */
export const typeSize = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** A blank canvas to draw on in CSS pixels. @param {HTMLCanvasElement} canvas */
export function freshContext(canvas) {
  fitCanvas(canvas);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.font = `${0.85 * typeSize()}px system-ui, sans-serif`;
  context.lineJoin = "round";
  return context;
}

/** Shows a fault of the page itself, and stops drawing. @param {string} text @returns {never} */
export function fail(text) {
  notify(text);
  throw new Error(text);
}

/** Resolves once an element is on the screen. A browser has WebGL for only some 16 canvases, which a notebook's replays must share.
 * @param {Element} target */
export function whenVisible(target) {
  return new Promise(resolve => new IntersectionObserver((changes, observer) => {
    if (!changes.some(change => change.isIntersecting)) return;
    observer.disconnect();
    resolve(undefined);
  }).observe(target));
}
