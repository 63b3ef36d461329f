import { wrap } from "comlink";
import packedWasm from "../generated/wasm.base64?raw";
import workerSource from "../generated/worker.js?raw";
import { Engine } from "./engine.js";
import { carryErrorCodes, refusal } from "./errors.js";

/** Makes one call on an engine, wherever that lives. */
export type Connection = <T>(call: (engine: Engine) => Promise<T>) => Promise<T>;

let shared: Promise<Connection> | undefined;

/** The engine that all runs share: in a worker in a browser, and in this thread in Node. */
export function connect(): Promise<Connection> {
  shared ??= load(typeof Worker === "undefined" ? inThisThread() : inWorker());
  return shared;
}

async function load(connection: Connection): Promise<Connection> {
  await connection((engine) => engine.load(packedWasm));
  return connection;
}

function inThisThread(): Connection {
  const engine = new Engine();
  return async (call) => {
    // Timers, and so abort signals, get their turn between calls.
    await new Promise((resume) => (globalThis.setImmediate ?? setTimeout)(resume));
    return call(engine);
  };
}

function inWorker(): Connection {
  // A classic worker from a data: address is the one kind that has WebGPU in a sandboxed frame.
  const worker = new Worker(`data:text/javascript;charset=utf-8,${encodeURIComponent(workerSource)}`);
  const waiting = new Set<(error: Error) => void>();
  let failure: Error | undefined;
  worker.addEventListener("error", ({ message }) => {
    failure = message
      ? new Error(`Unmix's worker crashed: ${message}`)
      : refusal(
          "worker-blocked",
          "Unmix's worker was blocked. The page's security policy must allow worker-src data:.",
        );
    shared = undefined;
    worker.terminate();
    for (const reject of waiting) reject(failure);
  });

  carryErrorCodes();
  const engine = wrap<Engine>(worker) as unknown as Engine;
  return (call) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.add(reject);
      call(engine)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
}
