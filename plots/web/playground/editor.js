// The editor, with a tab for each of a script's files.

import { button, byId, element, styled } from "../page/dom.js";
import { download } from "../page/download.js";
import * as cm from "./bundled/codemirror.js";
import { luaSupport } from "./lua.js";

/** @typedef {import("./store.js").WorkFile} WorkFile */

const previewBytes = 16 << 10;

export class Editor {
  view = new cm.EditorView({ parent: byId("editor") });
  /** Each file keeps its selection and its history. @type {WeakMap<WorkFile, cm.EditorState>} */
  states = new WeakMap();
  /** @type {WorkFile[]} */
  files = [];
  /** @type {WorkFile} */
  shown = { name: "" };

  /** @param {import("./engine.js").Engine} engine @param {() => void} onChange */
  constructor(engine, onChange) {
    this.engine = engine;
    this.extensions = [
      cm.keymap.of([{ key: "Mod-Enter", run: () => true }, ...cm.closeBracketsKeymap]), // The page takes the first for Run.
      luaSupport(engine, "complete"), cm.keymap.of([cm.indentWithTab, ...cm.searchKeymap]),
      cm.lineNumbers(), cm.lintGutter(), cm.highlightActiveLine(), cm.closeBrackets(),
      cm.EditorView.contentAttributes.of({ "aria-label": "The script. Escape and then Tab leaves it." }),
      cm.EditorView.updateListener.of(update => {
        if (this.shown.content) return; // The hidden view still holds another file.
        this.states.set(this.shown, update.state);
        if (!update.docChanged) return;
        this.shown.text = update.state.doc.toString();
        onChange();
      }),
    ];
  }

  /** @param {WorkFile[]} files @param {WorkFile} shown */
  show(files, shown = files[0]) {
    const changed = shown !== this.shown;
    Object.assign(this, { files, shown });
    byId("tabs").replaceChildren(...files.map(file =>
      Object.assign(button(file.name, () => this.show(files, file)), { ariaCurrent: file === shown ? "true" : null })));
    byId("remove-file").hidden = shown === files[0];
    byId("editor").hidden = Boolean(shown.content);
    byId("preview").hidden = !shown.content;
    if (shown.content) this.preview(shown.name, shown.content);
    else if (changed) this.view.setState(this.stateOf(shown));
  }

  /** @param {WorkFile} file */
  stateOf(file) { return this.states.get(file) ?? cm.EditorState.create({ doc: file.text, extensions: this.extensions }); }

  /** @param {string} name @param {Uint8Array} content */
  async preview(name, content) {
    const start = element("pre"), size = `${Math.ceil(content.length / 1000).toLocaleString("en")} kB`;
    byId("preview").replaceChildren(styled("p", "quiet", `${size}. A script reads it with `, element("code", `data.load(${JSON.stringify(name)})`), "."), start);
    const text = await this.engine.query("decode", content.slice(0, previewBytes)) ?? "\0";
    // eslint-disable-next-line no-control-regex
    if (!/[\0-\x08]/.test(text)) start.append(content.length > previewBytes ? text.replace(/[^\n]*$/, "…") : text);
  }

  download({ name, text = "", content } = this.shown) { download(name, new Blob([content ?? text], { type: "application/octet-stream" })); }

  clearMarks() {
    for (const file of this.files) {
      const state = file === this.shown && !file.content ? this.view.state : this.states.get(file), cleared = state?.update(cm.setDiagnostics(state, []));
      if (cleared && file === this.shown) this.view.dispatch(cleared);
      else if (cleared) this.states.set(file, cleared.state);
    }
  }

  /** Shows a line, with a message on it. Reports whether it is in one of the files.
   * @param {{file: string, line: number}} place @param {string} message @param {"error" | "info"} severity */
  mark({ file: name, line: number }, message, severity) {
    const file = this.files.find(other => other.name === name.replace(/^(\.\/)+/, "") && !other.content);
    if (!file || number < 1) return false;
    this.show(this.files, file);
    const { state } = this.view, { from, to, text } = state.doc.line(Math.min(number, state.doc.lines));
    this.view.dispatch(
      cm.setDiagnostics(state, [{ from: from + Math.max(text.search(/\S/), 0), to, message, severity }]),
      { effects: cm.EditorView.scrollIntoView(from, { y: "nearest", yMargin: 60 }) });
    return true;
  }
}
