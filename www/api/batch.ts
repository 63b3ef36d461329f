import type { Experiment, Report, Snapshot } from "../generated/unmix.js";
import { abortable } from "./abort.js";
import type { Status } from "./engine.js";
import { type Parcel, pack } from "./parcel.js";
import { checkWorkers, cores, hasThreads } from "./platform.js";
import { Session } from "./session.js";

/** One experiment of a batch, by its position, and how long its worker has spent on it. */
interface Entry {
  index: number;
  milliseconds: number;
}

/** What a finished experiment can send back. */
interface Outcomes {
  report: Report;
  view: Snapshot;
}

export type Wanted = keyof Outcomes;

export type BatchResult<Want extends Wanted = "report"> = Entry &
  ((Pick<Outcomes, Want> & { error?: undefined }) | ({ [_ in Want]?: undefined } & { error: Error }));

export interface BatchOptions<Want extends Wanted = "report"> {
  /** What each result holds. Defaults to "report". The last "view" is small however many rows there are. */
  want?: Want;
  /** Stops the batch, which then throws an `AbortError` whose code is `"aborted"`. */
  signal?: AbortSignal;
  /** How many experiments run at once. Defaults to the number of cores, up to 8. */
  workers?: number;
  /** Gets a picture of each experiment under way, about ten times a second and at its end. */
  onView?: (moment: Entry & { status: Status; view: Snapshot }) => void;
  /** Awaited before each slice of work, so the batch pauses for as long as its promise is pending. */
  gate?: () => Promise<void>;
}

export type Result<Outcome> = Entry & ((Outcome & { error?: undefined }) | { error: Error });

export const usualWorkers = (): number => Math.min(cores(), 8);

const SLICE_MILLISECONDS = 80;
/** How many experiments each of the pool's workers has in hand, over all batches. */
const loads: number[] = [];

/** Takes the least busy of `count` workers. The pool's first is left to `run` and `Session`. */
function hire(count: number): number {
  let worker = 1;
  for (let other = 2; other <= count && loads[worker]; other++) {
    if ((loads[other] ?? 0) < (loads[worker] as number)) worker = other;
  }
  loads[worker] = (loads[worker] ?? 0) + 1;
  return worker;
}

/**
 * Runs many experiments, each whole on one worker, and yields their results as they finish. A refusal
 * is a result too. Leaving the loop stops the rest. `run` and `Session` have a worker of their own,
 * so a batch does not hold them up.
 */
export function batch<Want extends Wanted = "report">(
  experiments: Iterable<Experiment>,
  { want, ...options }: BatchOptions<Want> = {},
): AsyncGenerator<BatchResult<Want>, void, undefined> {
  const collect = async (session: Session): Promise<Partial<Outcomes>> =>
    want === "view" ? { view: await session.view() } : { report: await session.report() };
  return spread(experiments, pack, collect, options) as AsyncGenerator<BatchResult<Want>, void, undefined>;
}

/** The same for any jobs: `prepare` gives what a job runs, and `collect` what to keep of it. */
export async function* spread<Job, Outcome>(
  jobs: Iterable<Job>,
  prepare: (job: Job) => Promise<Parcel>,
  collect: (session: Session) => Promise<Outcome>,
  { signal, workers = usualWorkers(), onView, gate }: Omit<BatchOptions, "want">,
): AsyncGenerator<Result<Outcome>, void, undefined> {
  checkWorkers(workers);
  const waiting = jobs[Symbol.iterator]();
  const running = new Map<number, Promise<Result<Outcome>>>();
  let [started, isOver] = [0, false];
  const isWanted = () => !isOver && !signal?.aborted;

  async function conduct(job: Job, index: number): Promise<Result<Outcome>> {
    const worker = hire(workers);
    let session: Session | undefined;
    try {
      session = await Session.startAlone(await prepare(job), hasThreads ? worker : 0);
      do {
        if (gate) await abortable(signal, gate);
        const status = await session.advance({ milliseconds: SLICE_MILLISECONDS });
        const view = onView && (await session.view());
        if (view && isWanted()) onView({ index, milliseconds: session.milliseconds, status, view });
      } while (!session.status.done && isWanted());
      if (!isWanted()) throw new Error("Nobody is waiting for this result.");
      const outcome = await collect(session);
      return { index, milliseconds: session.milliseconds, ...outcome };
    } catch (error) {
      return { index, milliseconds: session?.milliseconds ?? 0, error: error as Error };
    } finally {
      loads[worker] = (loads[worker] as number) - 1;
      void session?.close();
    }
  }

  async function nextResult(): Promise<Result<Outcome> | undefined> {
    while (running.size < workers) {
      const { done, value } = waiting.next();
      if (done) break;
      running.set(started, conduct(value, started++));
    }
    return running.size > 0 ? Promise.race(running.values()) : undefined;
  }

  try {
    for (;;) {
      const result = await abortable(signal, nextResult);
      if (!result) return;
      running.delete(result.index);
      yield result;
    }
  } finally {
    isOver = true;
  }
}
