// How the package gets its code: all of it is inside, so bundlers need no rules for its assets.
// The site's build takes `#delivery` to mean ../embed/delivery.ts instead.
import packs from "../generated/packs.json";
import type { Connection } from "./connection.js";
import { Engine } from "./engine.js";
import { loadMain } from "./modules.js";

export async function fetchPack(name: string): Promise<string> {
  return (packs as Record<string, string>)[name] as string;
}

/** An engine for where there are no web workers. */
export async function inThisThread(): Promise<Connection> {
  await loadMain(fetchPack);
  const engine = new Engine();
  return async (call) => {
    // Timers, and so abort signals, get their turn between calls.
    await new Promise((resume) => (globalThis.setImmediate ?? setTimeout)(resume));
    return call(engine);
  };
}
