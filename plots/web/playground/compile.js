// Fetches and compiles a WebAssembly module. It is compressed in the site, since a static host may not compress it.

import { BrotliStreamResultCode, DecompressStream } from "./bundled/brotli.js";

/** @param {(bytes: number) => void} onRead */
function brotliStream(onRead) {
  const decoder = new DecompressStream(), pieceBytes = 1 << 20;
  return new TransformStream({
    transform(/** @type {Uint8Array} */ chunk, output) {
      onRead(chunk.length);
      for (let more = true; more;) {
        const piece = decoder.decompress(chunk, pieceBytes);
        output.enqueue(piece.buf);
        chunk = chunk.subarray(piece.input_offset);
        more = piece.code === BrotliStreamResultCode.NeedsMoreOutput;
        piece.free();
      }
    },
    flush: () => decoder.free(),
  });
}

/** @param {string} address @param {(bytes: number) => void} onRead is told the size of each part that arrives */
export async function compile(address, onRead = () => {}) {
  const response = await fetch(address);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const module = response.body.pipeThrough(brotliStream(onRead));
  return WebAssembly.compileStreaming(new Response(module, { headers: { "Content-Type": "application/wasm" } }));
}
