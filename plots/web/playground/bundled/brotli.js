// The Brotli decoder, which not every browser offers to pages. In a site this file is replaced by its bundle.

import { initSync } from "brotli-dec-wasm/web";
// @ts-expect-error The bundler gives the module as bytes, where its types say otherwise.
import module from "brotli-dec-wasm/web/bg.wasm";

export { BrotliStreamResultCode, DecompressStream } from "brotli-dec-wasm/web";

initSync({ module });
