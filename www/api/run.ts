import type { Experiment, Report } from "../generated/unmix.js";
import { abortable } from "./abort.js";
import type { Status } from "./engine.js";
import { Session, type SessionOptions } from "./session.js";

export interface RunOptions extends SessionOptions {
  /** Stops the run, which then rejects with an `AbortError` whose code is `"aborted"`. */
  signal?: AbortSignal;
  /** Called about every 25 ms, and at the end. */
  onProgress?: (status: Status) => void;
}

/** Runs an experiment to its end. A refusal rejects with an `Error` that has a string `code`. */
export function run(
  experiment: Experiment,
  { signal, onProgress, workers }: RunOptions = {},
): Promise<Report> {
  async function conduct(): Promise<Report> {
    const session = await Session.start(experiment, { workers });
    try {
      while (!session.status.done) {
        signal?.throwIfAborted();
        const status = await session.advance({ milliseconds: 25 });
        if (!signal?.aborted) onProgress?.(status);
      }
      return await session.report();
    } finally {
      void session.close();
    }
  }

  return abortable(signal, conduct);
}
