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
export async function run(experiment: Experiment, options: RunOptions = {}): Promise<Report> {
  const session = await fit(experiment, options);
  return abortable(options.signal, () => session.report()).finally(() => void session.close());
}

/** The same as `run`, but it gives the finished session, to ask and to export. Close it afterwards. */
export function fit(
  experiment: Experiment,
  { signal, onProgress, workers }: RunOptions = {},
): Promise<Session> {
  async function conduct(): Promise<Session> {
    const session = await Session.start(experiment, { workers });
    try {
      await advanceToEnd(session, { signal, onProgress });
      return session;
    } catch (error) {
      void session.close();
      throw error;
    }
  }

  return abortable(signal, conduct);
}

export async function advanceToEnd(session: Session, { signal, onProgress }: RunOptions): Promise<void> {
  while (!session.status.done && !signal?.aborted) {
    const status = await session.advance({ milliseconds: 25 });
    if (!signal?.aborted) onProgress?.(status);
  }
  signal?.throwIfAborted();
}
