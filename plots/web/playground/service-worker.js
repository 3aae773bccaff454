// Keeps the site for use offline. "simsh site" puts it at the top of the site, after a line that defines the list "site".
// Each file but the page has its content's hash in its address, so a kept copy is never out of date.

/** Those that are optional are kept only once they have been used. @type {{version: string, files: string[], optional: string[]}} */
const { version, files, optional } = Reflect.get(globalThis, "site");
const worker = /** @type {any} */ (globalThis), { scope } = worker.registration;
/** Other sites may share the host. */
const prefix = `simsh ${scope} `, cacheName = prefix + version, page = new URL("index.html", scope).href;
/** In milliseconds. */
const networkTimeout = 3000;

/** @param {string} address @param {any} event */
async function fetchAndKeep(address, event) {
  const response = await fetch(address), copy = response.clone();
  if (response.ok) event.waitUntil(caches.open(cacheName).then(cache => cache.put(address, copy)).catch(() => {})); // The disk may be full.
  return response;
}

async function keepAll() {
  const cache = await caches.open(cacheName);
  await Promise.all([...files, ...optional].map(async address => {
    const kept = await caches.match(address);
    if (kept) await cache.put(address, kept);
    else if (!optional.includes(address)) await cache.add(address);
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

/** A later version may be complete, and only waiting for the site's tabs to close. */
async function newestPage() {
  for (const name of (await caches.keys()).reverse()) {
    const kept = name.startsWith(prefix) && await caches.match(page, { cacheName: name });
    if (kept) return kept;
  }
  return undefined;
}

/** The network comes first, so that students see a teacher's changes. @param {string} address */
async function fetchPage(address) {
  const fresh = await fetch(address, { cache: "no-cache", redirect: "manual", signal: AbortSignal.timeout(networkTimeout) }).catch(() => {});
  return fresh && fresh.status < 500 ? fresh : await newestPage() ?? fetch(address);
}

addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keepAll()));
addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropOlder()));
addEventListener("fetch", (/** @type {any} */ event) => {
  const { url } = event.request, path = url.replace(/[?#].*/, "");
  if (path === scope || path === page) event.respondWith(fetchPage(url));
  else if (path.startsWith(`${scope}simsh-site/`)) event.respondWith(caches.match(url).then(kept => kept ?? fetchAndKeep(url, event)));
});
