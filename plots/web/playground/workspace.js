// The work that is open: its files, and saving them.

import { byId, setText } from "../page/dom.js";
import { Editor } from "./editor.js";
import { hashOf } from "./home.js";
import { allStored, isStored, randomID, Saver } from "./store.js";
import { briefToast, toast } from "./toast.js";

/** @typedef {import("./store.js").Work} Work */
/** @typedef {import("./store.js").WorkFile} WorkFile */

const maxLuaBytes = 2e6, maxDataBytes = 50e6;
const nameField = /** @type {HTMLInputElement} */ (byId("name"));

export class Workspace {
  /** @type {Work} */
  work = { files: [{ name: "", text: "" }] };
  saver = new Saver(this.work);
  toldOfFork = false;

  /** @param {import("./engine.js").Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.editor = new Editor(engine, () => this.save());
    nameField.onchange = () => this.rename(nameField.value);
    byId("remove-file").onclick = () => this.remove(this.editor.shown);
    addEventListener("beforeunload", event => !allStored() && event.preventDefault());
  }

  /** Nothing is saved until it is changed. @param {Work} work */
  open(work) {
    Object.assign(this, { work, saver: new Saver(work), toldOfFork: false });
    this.showFiles();
    this.showState(!work.id ? "" : isStored(work.id) ? "stored" : "bad");
  }

  /** @param {WorkFile} [shown] */
  showFiles(shown) {
    nameField.value = this.work.files[0].name.replace(/\.lua$/, "");
    this.editor.show(this.work.files, shown);
  }

  /** @param {"stored" | "bad" | ""} state */
  showState(state) {
    setText(byId("saved"), { stored: "Saved", bad: "Not saved", "": "" }[state]);
    byId("saved").className = state;
  }

  /** The script and then the other files, as the engine takes them. */
  contents() {
    const files = this.work.files.map(({ name, text, content }) => ({ name, content: content ?? new TextEncoder().encode(text) }));
    return { files, revision: this.work.modified ?? 0 };
  }

  async save() {
    const { saver } = this, hash = hashOf("work", saver.id);
    try {
      const { forked } = await saver.save();
      if (saver !== this.saver || document.body.classList.contains("home")) return;
      if (location.hash !== hash) {
        history.replaceState(null, "", hash);
        navigator.storage?.persist?.(); // A browser that is short of space may otherwise delete it.
      }
      this.showState("stored");
      if (forked && !this.toldOfFork) toast("This script has also been changed in another tab. Both versions are kept, under Your scripts.");
      this.toldOfFork ||= forked;
    } catch {
      if (byId("saved").className !== "bad") {
        toast("This browser will not store your work: its storage is full or turned off.", { Download: () => this.editor.download(saver.work.files[0]) });
      }
      this.showState("bad");
    }
  }

  /** @param {string} wanted */
  rename(wanted) {
    const stem = wanted.trim().replace(/\.lua$/i, "").replace(/[\\/:*?"<>|]/g, "_"), [script] = this.work.files;
    if (this.work.files.some(file => file !== script && file.name === `${stem}.lua`)) {
      briefToast(`This script already has a file ${stem}.lua. Choose another name.`);
    } else if (stem) {
      script.name = `${stem}.lua`;
      this.save();
    }
    this.showFiles(this.editor.shown);
  }

  /** @param {WorkFile} file */
  remove(file) {
    const { work } = this;
    work.files.splice(work.files.indexOf(file), 1);
    this.showFiles();
    this.save();
    toast(`${file.name} is removed.`, { Undo: () => work === this.work && this.add([file]) });
  }

  /** Reads a file of the student's, or says why not. @param {File} file @returns {Promise<WorkFile | undefined>} */
  async read(file) {
    const isLua = /\.lua$/i.test(file.name), limit = isLua ? maxLuaBytes : maxDataBytes;
    if (file.size > limit) return void toast(`${file.name} is over ${limit / 1e6} MB, the most that can be added here. Use the simsh program for it.`);
    const buffer = await file.arrayBuffer().catch(() => {});
    if (!buffer) return void toast(`${file.name} could not be read. If it is a folder, add the files in it.`);
    const content = new Uint8Array(buffer);
    if (!isLua) return { name: file.name, key: randomID(), content };
    const text = await this.engine.query("decode", content);
    if (text === undefined) return void toast(`${file.name} was not added, since simsh was not running. Add it again.`);
    return { name: file.name.replace(/\.lua$/i, ".lua"), text };
  }

  /** A file that has the name of a new one is kept under another. @param {WorkFile[]} added */
  add(added) {
    const { files } = this.work, notes = [];
    for (const file of added) {
      const old = files.find(other => other.name === file.name);
      files.splice(old ? files.indexOf(old) : files.length, 0, file);
      for (let n = 1; old && files.some(other => other !== old && other.name === old.name); n++) {
        old.name = file.name.replace(/(\.[^.]*)?$/, ending => `_old${n > 1 ? n : ""}${ending}`);
      }
      notes.push(`${file.name} is added${old ? `, and the earlier one is now ${old.name}` : ""}.`);
    }
    this.showFiles(added.at(-1));
    this.save();
    briefToast(notes.join(" "));
  }
}
