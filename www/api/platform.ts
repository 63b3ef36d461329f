// What browsers and Node do differently about threads.
import type { Endpoint } from "comlink";
import { refusal } from "./errors.js";
import { builtin } from "./node.js";

export interface Thread {
  endpoint: Endpoint;
  /** Whether it keeps a Node process alive. */
  hold(isBusy: boolean): void;
  terminate(): void;
}

export const hasWebWorkers = typeof Worker !== "undefined";
export const hasThreads = hasWebWorkers || builtin("node:worker_threads") !== undefined;

export function cores(): number {
  return globalThis.navigator?.hardwareConcurrency ?? builtin("node:os")?.availableParallelism() ?? 1;
}

export function checkWorkers(workers: number): void {
  if (!Number.isInteger(workers) || workers < 1) {
    throw refusal("out-of-range", `Set workers to a whole number from 1 up; it is now ${workers}.`);
  }
}

/** Runs a classic script in a thread of its own. */
export function startThread(source: string, onFailure: (error: Error) => void): Thread {
  const crash = (message: string) => onFailure(new Error(`Unmix's worker crashed: ${message}`));
  const node = hasWebWorkers ? undefined : builtin("node:worker_threads");
  if (node) {
    const worker = new node.Worker(source, { eval: true });
    worker.on("error", ({ message }) => crash(message));
    const endpoint: Endpoint = {
      postMessage: (message) => worker.postMessage(message),
      addEventListener: (_type, listener) =>
        worker.on("message", (data) => (listener as (event: unknown) => void)({ data })),
      removeEventListener() {},
    };
    const hold = (isBusy: boolean) => (isBusy ? worker.ref() : worker.unref());
    return { endpoint, hold, terminate: () => void worker.terminate() };
  }

  // A classic worker from a data: address is the one kind that has WebGPU in a sandboxed frame.
  const worker = new Worker(`data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`);
  const blocked = "Unmix's worker was blocked. The page's security policy must allow worker-src data:.";
  worker.addEventListener("error", ({ message }) =>
    message ? crash(message) : onFailure(refusal("worker-blocked", blocked)),
  );
  return { endpoint: worker, hold() {}, terminate: () => worker.terminate() };
}
