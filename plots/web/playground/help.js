// Lays out the help on one name.

import { element, styled } from "../page/dom.js";

/** Go's declare.Page.
 * @typedef {{name: string, heading: string, doc: string, example?: string, sections?: {title: string, rows: {name: string, doc: string}[]}[]}} HelpPage */

/** @param {string} text with code in backquotes */
const prose = text => text.split("`").map((part, i) => i % 2 ? element("code", part) : part);

/** @param {HelpPage} page @param {(name: string, section: string) => Node | string} nameOf shows the name of a row */
export function helpView({ heading, doc, sections = [], example }, nameOf = name => name) {
  return styled("article", "help",
    element("h3", heading),
    ...doc.split("\n\n").map(paragraph => element("p", ...prose(paragraph))),
    ...example ? [element("pre", example)] : [],
    ...sections.flatMap(({ title, rows }) => [
      element("h4", title),
      element("dl", ...rows.flatMap(row => [element("dt", nameOf(row.name, title)), element("dd", ...prose(row.doc))])),
    ]));
}
