// A slider for each of the script's parameters that has a range.

import { figure } from "./axes.js";
import { element, rebuild } from "./dom.js";
import { reveal } from "./panel.js";
import { clamp } from "./vector.js";

/** @typedef {import("./wire.js").Slider} Slider */

/** How a slider's position stands for a value. A range over several decades is logarithmic, and one of whole numbers
 * keeps to them, since it may count something. @param {Slider} slider */
function scaleOf({ min, max, default: usual }) {
  const whole = [min, max, usual].every(Number.isInteger) && max - min >= 2;
  if (min > 0 && max / min > 100) {
    const notches = 200, growth = Math.log(max / min) / notches;
    const rounded = (/** @type {number} */ x) => Number((whole ? Math.round(x) : x).toPrecision(2));
    return {
      range: { min: 0, max: notches, step: 1 },
      position: (/** @type {number} */ value) => Math.log(value / min) / growth,
      value: (/** @type {number} */ position) => rounded(min * Math.exp(position * growth)),
    };
  }
  const step = Math.max(10 ** Math.ceil(Math.log10((max - min) / 750)), +whole);
  return { range: { min, max, step }, position: Number, value: Number };
}

/** @param {Slider[]} sliders @param {(name: string, value: number) => void} set */
export function showSliders(sliders, set) {
  const list = reveal("sliders", sliders.length > 0);
  rebuild(list, sliders.map(slider => ({ ...slider, value: null })), () => sliders.map(slider => {
    const scale = scaleOf(slider), output = element("output");
    const input = Object.assign(element("input"), { type: "range", name: slider.name, ariaLabel: slider.name }, scale.range);
    const value = () => clamp(scale.value(input.valueAsNumber), slider.min, slider.max);
    input.oninput = () => { output.value = figure(value(), 6); };
    input.onchange = () => set(slider.name, value());
    return element("label", element("span", slider.name, " ", element("small", slider.doc)), output, input);
  }));
  sliders.forEach((slider, i) => {
    const input = list.querySelectorAll("input")[i];
    if (input.dataset.value === String(slider.value)) return; // It may be in the viewer's hand.
    input.dataset.value = String(slider.value);
    input.valueAsNumber = scaleOf(slider).position(slider.value);
    list.querySelectorAll("output")[i].value = figure(slider.value, 6);
  });
}
