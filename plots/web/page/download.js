// Saves files from the page.

import { element } from "./dom.js";
import { css, theme } from "./theme.js";

/** @param {string} name of which only the last part counts @param {Blob} content */
export function download(name, content) {
  const href = URL.createObjectURL(content), ample = 60_000;
  Object.assign(element("a"), { href, download: name.replace(/.*[\\/]/, "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), ample);
}

/** Saves canvases as one PNG, as they lie on the page. One that has WebGL must have just been drawn.
 * @param {string} name without its ending @param {HTMLElement} parent */
export function downloadCanvases(name, parent) {
  const whole = parent.getBoundingClientRect(), scale = devicePixelRatio;
  const joined = Object.assign(element("canvas"), { width: whole.width * scale, height: whole.height * scale });
  const context = /** @type {CanvasRenderingContext2D} */ (joined.getContext("2d"));
  context.scale(scale, scale);
  context.fillStyle = css(theme().paper);
  context.fillRect(0, 0, whole.width, whole.height);
  for (const canvas of parent.querySelectorAll("canvas")) {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    if (width > 0) context.drawImage(canvas, x - whole.x, y - whole.y, width, height);
  }
  joined.toBlob(picture => picture && download(`${name.replaceAll("/", " ")}.png`, picture));
}

/** @param {import("./wire.js").FrameImage} image */
export function downloadImage({ title, png }) {
  download(`${title.replaceAll("/", " ") || "chart"}.png`, new Blob([Uint8Array.from(atob(png), letter => letter.charCodeAt(0))]));
}
