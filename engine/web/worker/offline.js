// The service worker: after one visit, the page comes from the browser's cache. The build puts `BUILD` and the lists of
// files before this, so a new build is fetched whole, and takes over once no tab has the old one open.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `tabiya ${scope.registration.scope} `;

scope.oninstall = (/** @type {ExtendableEvent} */ event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(PREFIX + BUILD).then((cache) => cache.addAll(requests)));
};

scope.onactivate = (/** @type {ExtendableEvent} */ event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(PREFIX) && name !== PREFIX + BUILD;
  const removed = caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(removed.then(() => scope.clients.claim()));
};

/** @param {FetchEvent} event */
async function fetchAndKeep(event) {
  const { pathname } = new URL(event.request.url);
  if (!FILES_ON_DEMAND.some((file) => new URL(file, scope.registration.scope).pathname === pathname)) return fetch(event.request);
  const response = await fetch(pathname, { cache: "no-cache" });
  const copy = response.ok && response.clone();
  if (copy) event.waitUntil(caches.open(PREFIX + BUILD).then((cache) => cache.put(pathname, copy)));
  return response;
}

scope.onfetch = (/** @type {FetchEvent} */ event) => {
  const cached = caches.match(event.request, { cacheName: PREFIX + BUILD, ignoreSearch: true });
  event.respondWith(cached.then((response) => response ?? fetchAndKeep(event)));
};
