// Keeps the site for use offline. "simsh site" puts it at the top of the site, after a line that defines the list "site".
// Each file but the page has its content's hash in its address, so a kept copy is never out of date.

/** @type {{version: string, files: string[]}} */
const { version, files } = Reflect.get(globalThis, "site");
const worker = /** @type {any} */ (globalThis), { scope } = worker.registration;
/** Other sites may share the host. */
const prefix = `simsh ${scope} `, cacheName = prefix + version, page = new URL("index.html", scope).href;
/** In milliseconds. */
const patience = 3000;

/** @param {string} address */
async function fetchAndKeep(address) {
  const response = await fetch(address);
  if (response.ok) await (await caches.open(cacheName)).put(address, response.clone()).catch(() => {}); // The disk may be full.
  return response;
}

async function keepAll() {
  const cache = await caches.open(cacheName);
  await Promise.all(files.map(async address => {
    const kept = await caches.match(address);
    return kept ? cache.put(address, kept) : cache.add(address);
  }));
  // A host may send index.html on to its folder, and a browser will not show a page that was redirected.
  const fresh = await fetch(page, { cache: "no-cache" });
  if (!fresh.ok) throw new Error(`the page could not be fetched: ${fresh.status}`);
  await cache.put(page, new Response(await fresh.blob(), { headers: fresh.headers }));
}

async function dropOlder() {
  for (const name of await caches.keys()) if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
  await worker.clients.claim();
}

/** The network comes first, so that students see a teacher's changes. @param {string} address */
async function fetchPage(address) {
  const fresh = await fetch(address, { cache: "no-cache", redirect: "manual", signal: AbortSignal.timeout(patience) }).catch(() => {});
  return fresh && fresh.status < 500 ? fresh : await caches.match(page, { cacheName }) ?? fetch(address);
}

addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keepAll()));
addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropOlder()));
addEventListener("fetch", (/** @type {any} */ event) => {
  const { url } = event.request, path = url.replace(/[?#].*/, "");
  if (path === scope || path === page) event.respondWith(fetchPage(url));
  else if (path.startsWith(`${scope}simsh-site/`)) event.respondWith(caches.match(url).then(kept => kept ?? fetchAndKeep(url)));
});
