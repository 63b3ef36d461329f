import { wrap } from "comlink";
import packedWasm from "../generated/wasm.base64?raw";
import workerSource from "../generated/worker.js?raw";
import { Engine } from "./engine.js";
import { carryErrorCodes } from "./errors.js";
import { hasWebWorkers, startThread } from "./platform.js";

/** Makes one call on an engine, wherever that lives. */
export type Connection = <T>(call: (engine: Engine) => Promise<T>) => Promise<T>;

const pool = new Map<number, Promise<Connection>>();

/**
 * One of the engines that all runs share, started on first use. Each lives in a worker, except that
 * in Node the first lives in this thread.
 */
export function connect(index = 0): Promise<Connection> {
  const connection =
    pool.get(index) ??
    load(index === 0 && !hasWebWorkers ? inThisThread() : inWorker(() => pool.delete(index)));
  pool.set(index, connection);
  return connection;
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

function inWorker(onFailure: () => void): Connection {
  const waiting = new Set<(error: Error) => void>();
  let failure: Error | undefined;
  const thread = startThread(workerSource, (error) => {
    failure = error;
    onFailure();
    thread.terminate();
    for (const reject of waiting) reject(failure);
  });

  carryErrorCodes();
  const engine = wrap<Engine>(thread.endpoint) as unknown as Engine;
  return (call) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.add(reject);
      thread.hold(true);
      call(engine)
        .then(resolve, reject)
        .finally(() => {
          waiting.delete(reject);
          thread.hold(waiting.size > 0);
        });
    });
}
