// The dialog that gives a link to the script.

import { byId, setText } from "../page/dom.js";
import { encodeLink } from "./link.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("share")), field = /** @type {HTMLTextAreaElement} */ (byId("link"));

/** @param {import("./store.js").Work} work */
export async function showLink(work) {
  const { text, leftOut } = await encodeLink(work);
  field.value = text ? new URL(`#script=${text}`, location.href).href : "";
  for (const id of ["link", "copy-link", "open-link"]) byId(id).hidden = !text;
  Object.assign(byId("open-link"), { href: field.value });
  setText(byId("copy-link"), "Copy");
  setText(byId("link-note"), !text ? "This script is too long for a link. Download it, and send the file."
    : leftOut.length ? `It holds the script as it is now. Too large for it, and so left out: ${leftOut.join(", ")}.`
      : "It holds the script and its files as they are now. Later changes need a new link.");
  dialog.showModal();
  field.select();
}

byId("copy-link").onclick = async () => {
  field.select();
  // A page that is not encrypted, or is inside another, may have no clipboard.
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  setText(byId("copy-link"), copied ? "Copied" : "Now copy the selected text");
};
byId("share-close").onclick = () => dialog.close();
