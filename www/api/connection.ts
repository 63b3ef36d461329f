import { expose, wrap } from "comlink";
import { fetchPack, inThisThread } from "#delivery";
import workerSource from "../generated/worker.js?raw";
import type { Engine } from "./engine.js";
import { carryErrorCodes } from "./errors.js";
import { hasWebWorkers, startThread } from "./platform.js";
import type { WorkerEngine } from "./worker.js";

/** Makes one call on an engine, wherever that lives. */
export type Connection = <T>(call: (engine: Engine) => Promise<T>) => Promise<T>;

const pool = new Map<number, Promise<Connection>>();

/**
 * One of the engines that all runs share, started on first use. Each lives in a worker, except that
 * in Node the first lives in this thread.
 */
export function connect(index = 0): Promise<Connection> {
  const connection =
    pool.get(index) ?? (index === 0 && !hasWebWorkers ? inThisThread() : inWorker(() => pool.delete(index)));
  pool.set(index, connection);
  return connection;
}

async function inWorker(onFailure: () => void): Promise<Connection> {
  const waiting = new Set<(error: Error) => void>();
  let failure: Error | undefined;
  function fail(error: Error): void {
    failure = error;
    onFailure();
    thread.terminate();
    for (const reject of waiting) reject(failure);
  }
  const thread = startThread(workerSource, fail);

  carryErrorCodes();
  expose(fetchPack, thread.endpoint);
  const engine = wrap<WorkerEngine>(thread.endpoint) as unknown as WorkerEngine;
  const connection: Connection = (call) =>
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
  await connection(() => engine.load()).catch((error) => {
    // The next call starts afresh, by which time the network may be back.
    fail(error);
    throw error;
  });
  return connection;
}
