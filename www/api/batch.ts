import type { Experiment, Report, Snapshot } from "../generated/unmix.js";
import { abortable } from "./abort.js";
import type { Status } from "./engine.js";
import { checkWorkers, cores, hasThreads } from "./platform.js";
import { Session } from "./session.js";

/** One experiment of a batch, by its position, and how long its worker has spent on it. */
interface Entry {
  index: number;
  milliseconds: number;
}

export type BatchResult = Entry &
  ({ report: Report; error?: undefined } | { report?: undefined; error: Error });

export interface BatchOptions {
  /** Stops the batch, which then throws an `AbortError` whose code is `"aborted"`. */
  signal?: AbortSignal;
  /** How many experiments run at once. Defaults to the number of cores, up to 8. */
  workers?: number;
  /** Gets a picture of each experiment under way, about ten times a second and at its end. */
  onView?: (moment: Entry & { status: Status; view: Snapshot }) => void;
}

const SLICE_MILLISECONDS = 80;

/**
 * Runs many experiments, each whole on one worker, and yields their results as they finish. A refusal
 * is a result too. Leaving the loop stops the rest. `run` and `Session` have a worker of their own,
 * so a batch does not hold them up.
 */
export async function* batch(
  experiments: Iterable<Experiment>,
  { signal, workers = Math.min(cores(), 8), onView }: BatchOptions = {},
): AsyncGenerator<BatchResult, void, undefined> {
  checkWorkers(workers);
  const waiting = experiments[Symbol.iterator]();
  const running = new Map<number, Promise<[worker: number, result: BatchResult]>>();
  let [started, isOver] = [0, false];
  const isWanted = () => !isOver && !signal?.aborted;

  async function conduct(experiment: Experiment, index: number, worker: number): Promise<BatchResult> {
    let session: Session | undefined;
    try {
      session = await Session.startAlone(experiment, hasThreads ? worker : 0);
      do {
        const status = await session.advance({ milliseconds: SLICE_MILLISECONDS });
        const view = onView && (await session.view());
        if (view && isWanted()) onView({ index, milliseconds: session.milliseconds, status, view });
      } while (!session.status.done && isWanted());
      if (!isWanted()) throw new Error("Nobody is waiting for this result.");
      return { index, milliseconds: session.milliseconds, report: await session.report() };
    } catch (error) {
      return { index, milliseconds: session?.milliseconds ?? 0, error: error as Error };
    } finally {
      void session?.close();
    }
  }

  /** Gives whether there was an experiment left for this worker. */
  function employ(worker: number): boolean {
    running.delete(worker);
    const next = waiting.next();
    if (next.done) return false;
    running.set(
      worker,
      conduct(next.value, started++, worker).then((result) => [worker, result]),
    );
    return true;
  }

  try {
    await abortable(signal, async () => {
      for (let worker = 1; worker <= workers && employ(worker); worker++);
    });
    while (running.size > 0) {
      const [worker, result] = await abortable(signal, () => Promise.race(running.values()));
      employ(worker);
      yield result;
    }
  } finally {
    isOver = true;
  }
}
