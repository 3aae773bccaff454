// The prompt, on the state that the script has left.

import { byId } from "../page/dom.js";
import * as cm from "./bundled/codemirror.js";
import { luaSupport } from "./lua.js";
import { briefToast } from "./toast.js";

/** @param {import("./engine.js").Engine} engine */
export function startPrompt(engine) {
  /** Earlier entries, and last the one being typed. */
  const entries = [""];
  let recalled = 0;

  const setText = (/** @type {string} */ insert) =>
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor: insert.length } });

  /** @param {string} text */
  async function enter(text) {
    setText("");
    const result = await engine.query("enter", text);
    if (result === "done") {
      if (text && text !== entries.at(-2)) entries.splice(-1, 1, text, "");
      recalled = entries.length - 1;
      byId("log").scrollTop = byId("log").scrollHeight;
      return;
    }
    setText(text + (result === "incomplete" ? "\n" : "") + view.state.doc.toString());
    if (result === "busy") briefToast("The script is still running. Wait for it, or press Skip or Stop.");
  }

  /** Within an entry of several lines, the arrows move the cursor. @param {number} step */
  function recall(step) {
    const { doc, selection } = view.state, atEdge = doc.lineAt(selection.main.head).number === (step < 0 ? 1 : doc.lines);
    if (!atEdge || entries[recalled + step] === undefined) return false;
    if (recalled === entries.length - 1) entries[recalled] = doc.toString();
    recalled += step;
    setText(entries[recalled]);
    return true;
  }

  /** @type {cm.EditorView} */
  const view = new cm.EditorView({
    parent: byId("prompt"),
    extensions: [
      cm.keymap.of([
        { key: "Enter", run: () => Boolean(enter(view.state.doc.toString())), shift: cm.insertNewlineAndIndent },
        { key: "Mod-Enter", run: () => true },
        { key: "ArrowUp", run: () => recall(-1) },
        { key: "ArrowDown", run: () => recall(1) },
      ]),
      luaSupport(engine, "completeEntry"),
      cm.placeholder("Ask about the script's variables, or try help()"),
      cm.EditorView.contentAttributes.of({ "aria-label": "Prompt", "enterkeyhint": "send" }),
    ],
  });
}
