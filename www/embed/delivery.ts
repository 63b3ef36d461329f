// How the site gets its code: each pack is a classic script beside this one, which needs no CORS header
// or MIME type. The single file has run them all already.
import type { Connection } from "../api/connection.js";
import { refusal } from "../api/errors.js";
import { modulesOf } from "../api/parts.js";
import { remembered } from "../api/remembered.js";
import { script } from "./home.js";

/** What those scripts have left. */
const arrived = (name: string) => (globalThis as { unmixPacks?: Record<string, string> }).unmixPacks?.[name];

export const fetchPack = remembered(async (name: string): Promise<string> => {
  if (!arrived(name) && script?.src) {
    const tag = document.createElement("script");
    const { nonce, crossOrigin } = script;
    await new Promise((done) => {
      const src = new URL(`wasm/${name}.js`, script?.src).href;
      document.head.append(Object.assign(tag, { nonce, crossOrigin, src, onload: done, onerror: done }));
    });
    tag.remove();
  }
  const pack = arrived(name);
  if (pack) return pack;
  throw refusal(
    "not-downloaded",
    "A part of Unmix could not be downloaded. Check the connection, then reload the page.",
  );
});

/** Fetches a part before it is needed. It tries once, and leaves a failure to the part's first use. */
export const prefetch = remembered((part: string) =>
  Promise.allSettled(modulesOf(part).map(({ pack }) => fetchPack(pack))),
);

export async function inThisThread(): Promise<Connection> {
  throw refusal("worker-blocked", "Unmix needs web workers, and they are turned off here.");
}
