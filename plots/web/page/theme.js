// Light and dark. Colours are red, green, blue and opacity, from 0 to 255.

import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @typedef {number[]} Color */

const light = {
  dark: false, paper: [255, 255, 255, 255], ink: [31, 35, 40, 255], quiet: [89, 97, 107, 255], grid: [226, 230, 234, 255],
  line: [0, 114, 178, 255], mark: [213, 94, 0, 255],
};
const dark = {
  dark: true, paper: [17, 21, 27, 255], ink: [232, 236, 241, 255], quiet: [163, 173, 185, 255], grid: [42, 49, 59, 255],
  line: [86, 180, 233, 255], mark: [255, 150, 60, 255],
};

export const theme = () => document.documentElement.classList.contains("dark") ? dark : light;

/** @type {(color: Color) => string} */
export const css = ([red, green, blue, opacity]) => `rgb(${red} ${green} ${blue} / ${opacity / 255})`;

/** @type {(color: Color, share: number) => Color} */
export const faded = (color, share) => [color[0], color[1], color[2], color[3] * share];

/** Lightens or darkens a colour that would be lost on the page. @param {Color} color @param {boolean} isDark */
export function legible(color, isDark) {
  const minLuma = 135, maxLuma = 215, luma = 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2];
  if (!isDark) return luma > maxLuma ? color.map((part, i) => i < 3 ? part * maxLuma / luma : part) : color;
  if (luma >= minLuma) return color;
  const share = (minLuma - luma) / (255 - luma);
  return [color[0] + share * (255 - color[0]), color[1] + share * (255 - color[1]), color[2] + share * (255 - color[2]), color[3]];
}

/** A mark's colour for the dark page. Greys swap light for dark, and other colours are made legible. @param {Color} color */
export function onDark(color) {
  const parts = color.slice(0, 3), high = Math.max(...parts), low = Math.min(...parts), greySpread = 24;
  return high - low < greySpread ? [...parts.map(part => part + 255 - high - low), color[3]] : legible(color, true);
}

/** Follows the system's choice, until the button is pressed. @param {() => void} changed */
export function watchTheme(changed) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = (/** @type {boolean} */ isDark) => {
    document.documentElement.classList.toggle("dark", isDark);
    byId("theme").textContent = isDark ? "Light" : "Dark";
    changed();
  };
  const follow = () => choose(recall("localStorage", "dark") ?? system.matches);
  system.onchange = follow;
  addEventListener("storage", event => event.key?.endsWith("dark") && follow());
  byId("theme").onclick = () => {
    choose(!theme().dark);
    remember("localStorage", "dark", theme().dark === system.matches ? null : theme().dark);
  };
  follow();
}
