import { type Endpoint, expose } from "comlink";
import { Engine } from "./engine.js";
import { carryErrorCodes } from "./errors.js";
import { builtin } from "./node.js";

carryErrorCodes();
const parentInNode = "postMessage" in globalThis ? undefined : builtin("node:worker_threads")?.parentPort;
expose(new Engine(), (parentInNode ?? globalThis) as Endpoint);
