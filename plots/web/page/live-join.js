// A guest's way in.

import { byId, setText } from "./dom.js";
import { recall, remember } from "./storage.js";

const place = `guest ${location.pathname}`;

/** Who this tab has joined as, so that a reload keeps its vehicle. @type {{guest: string, name: string} | null} */
let joined = recall("sessionStorage", place);

export const guestToken = () => joined?.guest;

/** Resolves to the name that is typed. @param {string} refusal of the one before @returns {Promise<string>} */
function askName(refusal) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("join")), field = /** @type {HTMLInputElement} */ (byId("guest-name"));
  document.body.classList.add("guest");
  setText(byId("join-refusal"), refusal);
  dialog.onclose = () => dialog.showModal();
  if (!dialog.open) dialog.showModal();
  return new Promise(resolve => {
    dialog.onsubmit = event => {
      event.preventDefault();
      dialog.onclose = null;
      dialog.close();
      resolve(field.value);
    };
  });
}

/** A guest who was away for too long joins again under the same name. */
export async function join() {
  for (let name = joined?.name ?? await askName(""); ;) {
    const response = await fetch("join", { method: "POST", body: JSON.stringify({ name }) });
    if (response.ok) {
      joined = { guest: (await response.json()).guest, name };
      return remember("sessionStorage", place, joined);
    }
    name = await askName(await response.text());
  }
}
