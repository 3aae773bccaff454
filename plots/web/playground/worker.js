// Runs simsh for the page. Scripts are Lua inside WebAssembly, and reach nothing of this worker but its files in memory.

import { compile } from "./compile.js";
import { beginRun, contentOf, give, install, written } from "./file-system.js";

/** @typedef {(name: string, content: Uint8Array, reply: (content: Uint8Array, type: string) => void) => void} Handler */

/** In bytes. simsh ends a script that holds half of this, and can then name the line. */
const maxMemory = 1 << 30;

/** What Go's runtime has printed, which it does only as it dies. */
let fault = "";

/** @param {import("./engine.js").Crash} crash */
function end(crash) {
  postMessage({ crash });
  close();
}

/** Runs a Go program to its end. @param {WebAssembly.Module} module */
async function runGo(module) {
  const go = new (Reflect.get(globalThis, "Go"))(), { gojs } = go.importObject;
  const instance = await WebAssembly.instantiate(module, { gojs: { ...gojs,
    // Go calls this after each growth of its memory, and before it uses any. A browser would let that grow until the tab died.
    "runtime.resetMemoryDataView"(/** @type {number} */ stack) {
      if (/** @type {WebAssembly.Memory} */ (instance.exports.mem).buffer.byteLength > maxMemory) {
        end({ cause: "memory" }); // The error may be caught on its way, and turn into another.
        throw new RangeError("out of memory");
      }
      gojs["runtime.resetMemoryDataView"](stack);
    },
  } });
  go.exit = () => {};
  await go.run(instance);
}

/** @param {unknown} error */
function crashed(error) {
  const text = `${error} ${fault}`;
  end(/out of memory/i.test(text) ? { cause: "memory" } : { cause: "fault", text: text.split("\n")[0].trim() });
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let workbookReader;

/** @param {string} address of the reader @param {Uint8Array} content @param {string} wanted */
async function readSheet(address, content, wanted) {
  const job = { content, wanted, sheet: "", failure: "" };
  try {
    const module = await (workbookReader ??= compile(address));
    Object.assign(globalThis, { simshWorkbook: job });
    await runGo(module);
  } catch (error) {
    workbookReader = undefined;
    job.failure = `the reader of workbooks could not be fetched or run (${error}); go online, or export the sheet as CSV`;
  }
  return job;
}

/** @param {{module: WebAssembly.Module, workbooks: string}} setup @returns {Promise<Handler>} */
async function start({ module, workbooks }) {
  install(text => { fault += text; });
  await import(new URL("bundled/wasm_exec.js", import.meta.url).href);
  return new Promise(serve => {
    Object.assign(globalThis, { simshHost: {
      serve,
      beginRun,
      memoryLimit: maxMemory / 2,
      outOfMemory: (/** @type {string} */ file, /** @type {number} */ line) => end({ cause: "memory", file, line }),
      readSheet: readSheet.bind(null, workbooks),
    } });
    runGo(module).then(() => crashed(""), crashed);
  });
}

addEventListener("error", event => {
  event.preventDefault();
  crashed(event.message);
});
addEventListener("unhandledrejection", event => {
  event.preventDefault();
  crashed(event.reason);
});

/** @type {Promise<Handler> | undefined} */
let started;

onmessage = async ({ data: { setup, id, name, content, files } }) => {
  const handle = await (started ??= start(setup));
  /** @type {(content: Uint8Array, type: string) => void} */
  const reply = (content, type) => postMessage({ id, content, type, written: name === "next" ? written() : [] }, { transfer: [content.buffer] });
  if (files) give(files);
  if (name === "written") reply(contentOf(new TextDecoder().decode(content)), "application/octet-stream");
  else if (name) handle(name, content, reply);
};
