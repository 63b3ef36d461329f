import type { Experiment, Report, Stability, StabilityOptions, StabilityPlan } from "../generated/unmix.js";
import { abortable } from "./abort.js";
import { type BatchOptions, spread, usualWorkers } from "./batch.js";
import { isRefusal } from "./errors.js";
import { type Parcel, packForMany, toJson } from "./parcel.js";
import { advanceToEnd } from "./run.js";
import { Session } from "./session.js";

export interface RefitOptions extends StabilityOptions {
  /** Stops the work, which then rejects with an `AbortError` whose code is `"aborted"`. */
  signal?: AbortSignal;
  /** How many refits run at once. The counts do not depend on it. Defaults to the number of cores, up to 8. */
  workers?: number;
  /** Gets the tally after each refit. */
  onProgress?: (soFar: Stability) => void;
}

/** Runs an experiment, repeats its fit on resamples or other seeds, and counts how much of the answer comes back. */
export function stability(
  experiment: Experiment,
  options: RefitOptions = {},
): Promise<{ report: Report; stability: Stability }> {
  const { signal, workers, onProgress: _, ...wanted } = options;
  return abortable(signal, async () => {
    const parcel = await packForMany(experiment);
    const session = await Session.start(experiment, { workers });
    try {
      // A bad option is refused before the fit, which may be long.
      await planRefits(session, wanted);
      await advanceToEnd(session, { signal });
      return { report: await session.report(), stability: await refit(session, parcel, options) };
    } finally {
      void session.close();
    }
  });
}

/** The options with their defaults for this session's method. */
export function planRefits(session: Session, options: StabilityOptions): Promise<StabilityPlan> {
  return session.use((engine, id) => engine.stabilityPlan(id, toJson(options)));
}

/** Holds refits of `parcel` against its finished `session`. */
export async function refit(
  session: Session,
  parcel: Parcel,
  {
    signal,
    workers = usualWorkers(),
    onProgress,
    gate,
    ...wanted
  }: RefitOptions & Pick<BatchOptions, "gate">,
): Promise<Stability> {
  const { vary, repeats } = await planRefits(session, wanted);
  const { tally, mostCopies } = await session.use((engine, id) => engine.openTally(id, toJson(wanted)));
  const results = spread(
    Array(repeats).keys(),
    async (number) => ({ ...parcel, refit: { vary, number } }),
    async (run) => ({ gist: await run.use((engine, id) => engine.gist(id)) }),
    { signal, gate, workers: Math.min(workers, mostCopies) },
  );
  let soFar!: Stability;
  try {
    for await (const result of results) {
      const { index, error } = result;
      if (error && !isRefusal(error)) throw error;
      const outcome = result.error ? result.error.message : result.gist;
      soFar = await session.use((engine) => engine.addRefit(tally, index, outcome, error !== undefined));
      if (!signal?.aborted) onProgress?.(soFar);
    }
    return soFar;
  } finally {
    // If the worker has crashed, there is nothing left to free.
    session.use((engine) => engine.close(tally)).catch(() => {});
  }
}
