// A link that holds a script: "1.", and then the base64url of its deflated JSON. It follows the #, so no server sees it.

import { randomID } from "./store.js";

/** @typedef {import("./store.js").Work} Work */

/** Many programs that carry links cut them at about this length. */
const maxLength = 32_000;
const maxUnpackedBytes = 4 << 20, maxFiles = 100;

/** @param {Uint8Array} bytes */
const toBase64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

/** @param {string} text */
const fromBase64 = text => Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), letter => letter.charCodeAt(0));

/** @param {import("./store.js").WorkFile} file */
const entryOf = ({ name, text, key, content }) => content ? { name, data: toBase64(content) } : { name, text, key };

/** Gives nothing if they do not fit. @param {Work["files"]} files @param {string} [lesson] */
async function pack(files, lesson) {
  if (files.length > maxFiles || files.some(({ content }) => content && content.length > maxUnpackedBytes)) return undefined;
  const json = new Blob([JSON.stringify({ lesson, files: files.map(entryOf) })]);
  const packed = new Uint8Array(await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
  return json.size <= maxUnpackedBytes && packed.length * 4 / 3 <= maxLength ? `1.${toBase64(packed)}` : undefined;
}

/** Gives only the keys of the data files if it must. There is no text if the Lua alone is too long. @param {Work} work */
export async function encodeLink({ files, lesson }) {
  const whole = await pack(files, lesson);
  if (whole) return { text: whole, leftOut: [] };
  const text = await pack(files.map(file => ({ ...file, content: undefined })), lesson);
  return { text, leftOut: files.filter(file => file.content).map(file => file.name) };
}

/** A data file that was left out has no content. Throws if the link is damaged. @param {string} text @returns {Promise<Work>} */
export async function decodeLink(text) {
  const [version, packed] = text.split(".");
  if (version !== "1") throw new Error("unknown version");
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > maxUnpackedBytes) throw new Error("too large");
      output.enqueue(chunk);
    },
  });
  const reader = new Blob([fromBase64(packed)]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit).pipeThrough(new TextDecoderStream()).getReader();
  let json = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) json += part.value;
  const { files, lesson } = JSON.parse(json);
  if (files.length > maxFiles || typeof files[0].text !== "string") throw new Error("no script");
  return {
    lesson: lesson && String(lesson),
    files: files.map((/** @type {any} */ { name, text, key, data }) => {
      if (typeof text === "string") return { name: String(name), text };
      return data === undefined ? { name: String(name), key: String(key) } : { name: String(name), key: randomID(), content: fromBase64(data) };
    }),
  };
}
