// What the editor and the prompt share: Lua's colours, and completion and help from simsh's declarations.

import { button } from "../page/dom.js";
import * as cm from "./bundled/codemirror.js";
import { helpView } from "./help.js";
import { openReference } from "./reference.js";

/** @typedef {import("./engine.js").Engine} Engine */

/** A short form of the help on the name that ends a text, or null. @param {Engine} engine @param {string} text */
async function helpOn(engine, text) {
  /** @type {import("./help.js").HelpPage | undefined} */
  const page = await engine.query("help", text);
  if (!page?.name) return null;
  const view = helpView({ ...page, sections: [] });
  if (page.sections) {
    const more = button(`${page.sections.map(section => section.title).join(", ")} →`, () => openReference(page.name), "link");
    more.onmousedown = event => event.preventDefault(); // The editor would close this as it lost the focus.
    view.append(more);
  }
  return view;
}

/** @param {Engine} engine @param {"complete" | "completeEntry"} request */
export function luaSupport(engine, request) {
  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  const complete = async context => {
    if (!context.explicit && !context.matchBefore(/[\w.:"']/)) return null;
    const text = context.state.sliceDoc(0, context.pos);
    /** @type {{prefix?: string, candidates?: string[]}} */
    const { prefix = "", candidates = [] } = await engine.query(request, text) ?? {};
    const from = context.pos - prefix.length;
    if (!context.explicit && candidates.includes(prefix)) return null; // Enter after "end" or "do" must begin a line.
    return { from, options: candidates.map(label => ({ label, info: () => helpOn(engine, text.slice(0, from) + label) })) };
  };
  const hover = cm.hoverTooltip(async (view, at) => {
    const word = view.state.wordAt(at), dom = word && await helpOn(engine, view.state.sliceDoc(0, word.to));
    return dom ? { pos: word.from, end: word.to, create: () => ({ dom }) } : null;
  });
  // A list that has only just opened accepts nothing, and Tab would then indent the line.
  const acceptOrWait = (/** @type {cm.EditorView} */ view) => cm.acceptCompletion(view) || cm.completionStatus(view.state) !== null;
  return [
    cm.StreamLanguage.define(cm.lua), cm.syntaxHighlighting(cm.classHighlighter), cm.highlightSpecialChars(), cm.bracketMatching(),
    cm.history(), cm.indentOnInput(), cm.EditorView.lineWrapping, hover,
    cm.autocompletion({ override: [complete], icons: false, selectOnOpen: request === "complete" }),
    cm.keymap.of([{ key: "Tab", run: acceptOrWait }, ...cm.defaultKeymap, ...cm.historyKeymap]),
  ];
}
