// The playground: an editor and a prompt beside the live page, with simsh in a worker. The address after the # says what is open.

import { button, byId, rebuild, setText } from "../page/dom.js";
import { download } from "../page/download.js";
import { showLive } from "../page/live-page.js";
import { showSection } from "../page/panel.js";
import { addressOf, catalog, contentAt, loadLesson } from "./catalog.js";
import { compile } from "./compile.js";
import { Engine } from "./engine.js";
import { hashOf, showHome, timeText, titleOf } from "./home.js";
import { decodeLink } from "./link.js";
import { startPrompt } from "./prompt.js";
import { showLink } from "./share.js";
import { list, load } from "./store.js";
import { toast } from "./toast.js";
import { Workspace } from "./workspace.js";

/** @typedef {import("./store.js").Work} Work */

const starter = `-- A ball is thrown. Change something, and press Run.
local world = sim.world{ gravity = vec(0, -9.81) }
world:plane{}
local ball = world:body{
  pos = vec(0, 1), vel = vec(3, 6),
  radius = 0.2, restitution = 0.8, trail = true,
}

world:run(4)
print("It ends at", ball.pos)
`;

const { body } = document, narrow = matchMedia("(max-width: 1100px)");
/** @type {Engine} */
const engine = new Engine(loadEngine, () => workspace.contents(), reason =>
  toast(`simsh could not be loaded: ${reason}. The site may have changed, or you may be offline.`, { Reload: () => location.reload() }));
const workspace = new Workspace(engine), { editor } = workspace;

async function loadEngine() {
  const bar = Object.assign(/** @type {HTMLProgressElement} */ (byId("progress")), { max: catalog.engineBytes, value: 0 });
  body.classList.add("loading");
  try {
    const module = await compile(addressOf(catalog.engine), bytes => { bar.value += bytes; });
    // Registered only now, so that it finds the engine in the browser's cache. A page that is not encrypted has none.
    navigator.serviceWorker?.register("service-worker.js").catch(() => {});
    return { module, workbooks: addressOf(catalog.workbooks) };
  } finally {
    body.classList.remove("loading");
  }
}

/** @param {string} pane "code", "result" or "both", for which a narrow page has no room */
function showPane(pane) {
  body.dataset.pane = pane === "both" && narrow.matches ? "code" : pane;
  for (const choice of byId("panes-shown").querySelectorAll("button")) choice.ariaPressed = String(choice.value === body.dataset.pane);
}

/** What the page has acted on in this run. */
let seen = { failure: "", keys: false };

function run() {
  if (body.dataset.pane === "code") showPane(narrow.matches ? "result" : "both");
  seen = { ...seen, keys: false };
  body.classList.add("ran");
  editor.clearMarks();
  engine.run();
}

async function stop() {
  const place = await engine.stop();
  if (place) editor.mark(place, "The script was here when it was stopped.", "info");
}

/** @param {import("../page/wire.js").Status} status */
function onStatus(status) {
  const { failure, controls, figures = [], log = engine.log } = status, signature = failure ? JSON.stringify([status.run, failure]) : "";
  engine.log = log;
  status.title = titleOf(workspace.work.files[0].name);
  if (signature !== seen.failure) {
    editor.clearMarks();
    const marked = failure && editor.mark(failure, failure.report.split("\n").filter((line, i) => i === 0 || line.startsWith("hint:")).join("\n"), "error");
    byId("show-line").hidden = !marked;
    setText(byId("show-line"), `Show line ${failure?.line}`);
  }
  // The keys of a game must not be typed into its script.
  if (controls.reads.keyboard && !seen.keys) editor.view.contentDOM.blur();
  seen = { failure: signature, keys: controls.reads.keyboard };
  const names = engine.written.filter(name => !figures.some(figure => figure.name === name));
  rebuild(showSection("written", names.length > 0), names, () => names.map(name => button(`Download ${name}`, async () => {
    const content = await engine.file(name, "written");
    if (content) download(name, content);
  }, "minor")));
}

/** @param {Work} work */
function open(work) {
  body.classList.remove("home", "ran");
  engine.clear();
  workspace.open(work);
  showPane("both");
}

/** A link may have had no room for its data. @param {string} text */
async function loadLink(text) {
  const work = await decodeLink(text);
  for (const file of work.files) if (file.key) file.content ??= await contentAt(file.key).catch(() => undefined);
  return work;
}

/** What each kind of address opens. @type {Record<string, {load: (value: string) => Promise<Work | undefined>, runs?: boolean, missing: string}>} */
const routes = {
  lesson: { load: loadLesson, runs: true, missing: "That lesson is not in this site, or could not be fetched." },
  script: { load: loadLink, runs: true, missing: "That link is damaged. It may have been cut short; ask for it again, or for the file." },
  work: { load, missing: "That script is kept in another browser, or has been deleted. To pass a script on, use its Link button." },
  new: { load: async () => ({ files: [{ name: "my_script.lua", text: starter }] }), missing: "" },
};

async function route() {
  const { hash } = location, [[kind, value] = ["", ""]] = new URLSearchParams(hash.slice(1));
  const found = Object.hasOwn(routes, kind) ? routes[kind] : undefined, work = await found?.load(value).catch(() => {});
  if (hash !== location.hash) return;
  toast(work ? "" : found?.missing);
  if (!work) {
    body.classList.add("home");
    engine.clear();
    workspace.open({ files: [{ name: "simsh", text: "" }] });
    await showHome();
    return;
  }
  const absent = work.files.filter(file => file.key && !file.content);
  open({ ...work, files: work.files.filter(file => !absent.includes(file)) });
  if (absent.length > 0) toast(`This script has come without ${absent.map(file => file.name).join(", ")}. Get that from its author, and drop it on the page.`);
  if (found?.runs) run();
  const own = kind === "lesson" && (await list()).find(other => other.lesson === value);
  if (own) toast(`This is the lesson as it was given. You have your own version, from ${timeText(own.modified)}.`, { "Open mine": () => { location.hash = hashOf("work", own.id); } });
}

/** On the first page the first Lua file is a new script. @param {File[]} chosen */
async function addFiles(chosen) {
  const { work } = workspace, files = (await Promise.all(chosen.map(file => workspace.read(file)))).filter(file => file !== undefined);
  if (files.length === 0) return;
  if (work !== workspace.work) return toast("The files were not added, since another script was opened first. Add them again.");
  if (!body.classList.contains("home")) return workspace.add(files);
  const script = files.find(file => !file.content) ?? { name: "my_script.lua", text: files.map(({ name }) => `print(data.load(${JSON.stringify(name)}))\n`).join("") };
  history.pushState(null, "", "#new");
  open({ files: [script, ...files.filter(file => file !== script)] });
  await workspace.save();
}

function watchFiles() {
  const chooser = /** @type {HTMLInputElement} */ (byId("chooser"));
  for (const id of ["add-file", "open-file"]) byId(id).onclick = () => chooser.click();
  chooser.onchange = () => {
    addFiles([...chooser.files ?? []]);
    chooser.value = "";
  };
  // These come first, since the editor would paste a dropped file into the script.
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, event => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") addFiles([...event.dataTransfer.files]);
    }, true);
  }
}

function watchKeys() {
  document.addEventListener("keydown", event => {
    const home = body.classList.contains("home"), key = event.ctrlKey || event.metaKey ? event.key : "";
    if (!home && (key === "Enter" || key === "s")) {
      event.preventDefault();
      run();
    }
    // The live page listens at the window, and takes plain keys for its shortcuts.
    if (home || event.target instanceof Element && event.target.closest("#source, #console, #reference, dialog")) event.stopPropagation();
  });
  byId("viewer").addEventListener("pointerdown", () => document.activeElement instanceof HTMLElement && document.activeElement.blur(), true);
}

byId("console").prepend(/** @type {HTMLElement} */ (byId("log").parentElement));
byId("tools").append(byId("theme"));
byId("failure").after(byId("show-line"));
byId("figures").parentElement?.after(/** @type {HTMLElement} */ (byId("written").parentElement));
setText(byId("version"), `simsh ${catalog.version}`);
byId("run").onclick = run;
byId("stop").onclick = stop;
byId("download").onclick = () => editor.download();
byId("show-link").onclick = () => showLink(workspace.work);
byId("show-line").onclick = () => showPane("both");
for (const choice of byId("panes-shown").querySelectorAll("button")) choice.onclick = () => showPane(choice.value);
narrow.onchange = () => showPane("both");
addEventListener("hashchange", route);
watchFiles();
watchKeys();
startPrompt(engine);
showLive(engine, onStatus);
route();
