// The live page. It asks for an update only when it is ready for one, so a slow tab just sees fewer.

import { watchControls } from "./controls.js";
import { byId, notify } from "./dom.js";
import { showFigures } from "./live-figures.js";
import { showInputs } from "./live-inputs.js";
import { Keyboard } from "./live-keys.js";
import { showStatus } from "./live-status.js";
import { liveTool } from "./live-tool.js";
import { showOutput } from "./output.js";
import { showRecordings, showSelected } from "./panel.js";
import { Panes } from "./panes.js";
import { decode } from "./wire.js";

/** @typedef {import("./wire.js").Status} Status */
/** @typedef {(command: import("./wire.js").Command) => void} Send */

/**
 * The way to simsh.
 * @typedef {object} Connection
 * @property {() => Promise<{data: ArrayBuffer, resumed: boolean, fresh?: boolean}>} next the next update, whether commands may have been
 *   lost before it, and whether it is of another script
 * @property {Send} send
 * @property {(path: string) => Promise<Blob | undefined>} file
 */

/** The ID of the newest body with a name, by which a guest finds their own.
 * @param {import("./wire.js").World | undefined} world @param {string | undefined} name */
function bodyNamed(world, name) {
  const found = name && Object.entries(world?.names ?? {}).findLast(([, other]) => other === name);
  return found ? world?.ids[Number(found[0])] : undefined;
}

/** Shows what a connection sends, for ever. @param {Connection} connection @param {(status: Status) => void} [onStatus] sees each first */
export async function showLive(connection, onStatus) {
  const { send } = connection, keyboard = new Keyboard(send);
  /** @type {Status} */
  let status;
  const panes = new Panes(viewer => liveTool(viewer, send, () => status));
  byId("play").onclick = () => send({ verb: status.controls.playing ? "pause" : "play" });
  for (const verb of ["step", "reset", "skip", "rerun"]) byId(verb).onclick = () => send({ verb });
  watchControls(value => send({ verb: "speed", value }));

  /** @param {import("./wire.js").Frame[]} frames */
  function show(frames) {
    const { controls } = status, { selected, reads, models = [] } = controls;
    showStatus(status, frames.length > 0, send);
    showInputs(status, send);
    keyboard.show(reads);
    if (status.log !== undefined) showOutput(status.log);
    showFigures(status, frames, connection);
    showRecordings(controls.recordings ?? [], i => connection.file(`recordings/${i}`));
    showSelected(selected);
    panes.title = status.title;
    panes.names = frames.map(frame => models.find(({ id }) => id === frame.model)?.name ?? frame.title);
    const drawn = panes.show(frames);
    for (const viewer of panes.viewers) {
      viewer.selected = selected && selected.model === viewer.frame.model ? selected.id : bodyNamed(viewer.frame.world, status.guest);
      viewer.paintable = !status.guest && !reads.clicks && !reads.press;
    }
    return drawn;
  }

  for (let next = connection.next(), run = 0; ;) {
    const { data, resumed, fresh } = await next, [first, ...frames] = decode(data);
    next = connection.next();
    status = /** @type {Status} */ (first);
    onStatus?.(status);
    if (fresh) panes.viewers.forEach(viewer => viewer.forgetChoices());
    if (resumed || status.run !== run) keyboard.report();
    ({ run } = status);
    await show(status.newFrames ? /** @type {import("./wire.js").Frame[]} */ (frames) : panes.frames)
      .catch(fault => notify(`The page could not draw this: ${fault.message}`));
  }
}
