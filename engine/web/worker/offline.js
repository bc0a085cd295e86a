// The service worker: after one visit, the page comes from the browser's cache. The build puts `BUILD` and `FILES` before
// this, so a new build is fetched whole, and takes over once no tab has the old one open.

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

scope.onfetch = (/** @type {FetchEvent} */ event) => {
  const cached = caches.match(event.request, { cacheName: PREFIX + BUILD, ignoreSearch: true });
  event.respondWith(cached.then((response) => response ?? fetch(event.request)));
};
