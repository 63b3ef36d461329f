// The service worker. It asks the network first, so that a release is never stale, and keeps one whole
// release to fall back on.

/** The site's files, and a hash of them all, from the build. A new hash makes browsers install afresh. */
declare const UNMIX_SITE: { files: string[]; hash: string };

/** The little that is used of a service worker's scope, whose types clash with a page's. */
interface Lifecycle {
  waitUntil(work: Promise<unknown>): void;
}
declare const self: {
  location: Location;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  oninstall(event: Lifecycle): void;
  onactivate(event: Lifecycle): void;
  onfetch(event: { request: Request; respondWith(response: Promise<Response>): void }): void;
};

const { files, hash } = UNMIX_SITE;
const folder = new URL(".", self.location.href).href;
// Several versions can share an origin, each in its own folder.
const prefix = `unmix ${folder} `;
const addresses = files.map((file) => folder + file);
/** Has the server confirm what is in the browser's own cache. */
const fresh: RequestInit = { cache: "no-cache" };

async function keepRelease(): Promise<void> {
  const cache = await caches.open(prefix + hash);
  await cache.addAll(addresses.map((address) => new Request(address, { ...fresh, priority: "low" })));
  await self.skipWaiting();
}

async function dropOtherReleases(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== prefix + hash);
  await Promise.all(others.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request: Request, address: string): Promise<Response> {
  const response = await fetch(request, fresh).catch(() => Response.error());
  if (response.type !== "error" && response.status < 500) return response;
  const kept = await caches.match(address, { cacheName: prefix + hash, ignoreVary: true });
  // A server may have redirected index.html to its folder, and a page cannot come from such a response.
  return kept ? new Response(kept.body, kept) : response;
}

self.oninstall = (event) => event.waitUntil(keepRelease());
self.onactivate = (event) => event.waitUntil(dropOtherReleases());
self.onfetch = (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname.replace(/\/$/, "/index.html");
  if (event.request.method === "GET" && addresses.includes(address))
    event.respondWith(answer(event.request, address));
};

export {};
