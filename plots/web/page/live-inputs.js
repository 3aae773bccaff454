// The script's controls, buttons and parameters.

import { formatNumber } from "./axes.js";
import { button, element, rebuild } from "./dom.js";
import { showSection } from "./panel.js";
import { clamp } from "./vector.js";

/** @typedef {import("./wire.js").Input} Input */
/** @typedef {import("./live-page.js").Send} Send */
/** @typedef {{field: HTMLInputElement | HTMLSelectElement, output?: HTMLOutputElement, read: () => number, show: (value: number) => void}} Widget */

/** For so many milliseconds after an edit, what simsh reports may still be from before it. */
const echoDelay = 600;

/** How a slider's position stands for a value. A range over several decades is logarithmic, and one of whole numbers
 * keeps to them, since it may count something. @param {Input} slider */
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

/** @type {Record<Input["widget"], (input: Input) => Widget>} */
const widgets = {
  slider(input) {
    const scale = scaleOf(input), field = Object.assign(element("input"), { type: "range" }, scale.range);
    return { field, output: element("output"),
      read: () => clamp(scale.value(field.valueAsNumber), input.min, input.max), show: value => { field.valueAsNumber = scale.position(value); } };
  },
  number({ min, max }) {
    const field = Object.assign(element("input"), { type: "number", step: "any" });
    return { field, read: () => clamp(field.valueAsNumber, min, max), show: value => { if (!field.matches(":focus")) field.valueAsNumber = value; } };
  },
  switch() {
    const field = Object.assign(element("input"), { type: "checkbox", role: "switch" });
    return { field, read: () => +field.checked, show: value => { field.checked = value === 1; } };
  },
  menu({ choices = [] }) {
    const field = element("select", ...choices.map(choice => element("option", choice)));
    return { field, read: () => field.selectedIndex, show: value => { if (field.selectedIndex !== value) field.selectedIndex = value; } };
  },
};

/** What shows simsh's value on each row. @type {WeakMap<Element, (value: number) => void>} */
const updaters = new WeakMap();

/** @param {Input} input @param {Send} send */
function rowOf(input, send) {
  const { field, output, read, show } = widgets[input.widget](input);
  let reported = input.value, editing = 0;
  const showNumber = (/** @type {number} */ value) => output && (output.value = formatNumber(value, 6));
  const update = () => {
    if (editing || field.matches(":active")) return;
    show(reported);
    showNumber(reported);
  };
  const edited = (/** @type {boolean} */ sends) => {
    clearTimeout(editing);
    editing = setTimeout(() => { editing = 0; update(); }, echoDelay);
    showNumber(read());
    if (sends && Number.isFinite(read())) send({ verb: "set", name: input.name, value: read() });
  };
  Object.assign(field, { name: input.name, oninput: () => edited(input.live && input.widget === "slider"), onchange: () => edited(true) });
  if (input.widget === "number") field.onblur = update;
  const row = element("label", element("span", input.name, " ", element("small", input.doc)), ...output ? [output] : [], field);
  updaters.set(row, value => {
    reported = value;
    update();
  });
  return row;
}

/** @param {string} id of the list @param {Input[]} inputs @param {string[]} buttons @param {Send} send */
function showList(id, inputs, buttons, send) {
  const list = showSection(id, inputs.length + buttons.length > 0);
  rebuild(list, [inputs.map(input => ({ ...input, value: null })), buttons], () =>
    [...inputs.map(input => rowOf(input, send)), ...buttons.map(name => button(name, () => send({ verb: "press", name })))]);
  inputs.forEach(({ value }, i) => updaters.get(list.children[i])?.(value));
}

/** @param {import("./wire.js").Status} status @param {Send} send */
export function showInputs({ controls: { inputs = [], buttons = [] }, rerun }, send) {
  showList("controls", inputs.filter(input => input.live), buttons, send);
  showList("parameters", inputs.filter(input => !input.live && rerun), [], send);
}
