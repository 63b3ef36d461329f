import { type Endpoint, expose, wrap } from "comlink";
import { Engine } from "./engine.js";
import { carryErrorCodes } from "./errors.js";
import { type FetchPack, loadMain } from "./modules.js";
import { builtin } from "./node.js";

const parentInNode = "postMessage" in globalThis ? undefined : builtin("node:worker_threads")?.parentPort;
const parent = (parentInNode ?? globalThis) as Endpoint;

class WorkerEngine extends Engine {
  /** The code comes through the page, whose requests a service worker can answer. */
  load(): Promise<void> {
    return loadMain(wrap<FetchPack>(parent));
  }
}

carryErrorCodes();
expose(new WorkerEngine(), parent);

export type { WorkerEngine };
