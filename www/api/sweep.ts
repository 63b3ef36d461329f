import type { Experiment, Sweep, SweepRow, SweepSummary } from "../generated/unmix.js";
import { abortable } from "./abort.js";
import { type BatchOptions, type Result, spread, usualWorkers } from "./batch.js";
import { connect } from "./connection.js";
import { isRefusal, refusal } from "./errors.js";
import { packForMany, toJson } from "./parcel.js";
import { checkWorkers } from "./platform.js";

export interface SweepResult {
  /** The runs that have ended, in order. Run `n` is in cell `n % summary.cells.length`. */
  rows: SweepRow[];
  summary: SweepSummary;
}

interface Timing {
  /** Makes `seconds` one of the measures. Without it, a summary or a CSV is the same on every repeat. */
  time?: boolean;
}

export interface SweepOptions extends Sweep, Timing, Pick<BatchOptions, "signal" | "workers" | "gate"> {
  /** Gets the results so far: before the first run, after the last, and up to ten times a second between. */
  onProgress?: (soFar: SweepResult) => void;
}

/** These say nothing about a run, so they end the sweep. */
const BREAKDOWNS = [
  "aborted",
  "closed",
  "no-gpu",
  "not-downloaded",
  "unreadable-file",
  "wasm-blocked",
  "worker-blocked",
];
/** Between reports of progress, in milliseconds. */
const [LEAST_PAUSE, PAUSE_PER_ROW] = [100, 0.1];

/** Runs an experiment over many seeds, with up to two settings varied. A run that is refused is a row too. */
export function sweep(experiment: Experiment, options: SweepOptions = {}): Promise<SweepResult> {
  const { signal, workers = usualWorkers(), gate, onProgress, time, ...wanted } = options;
  return abortable(signal, async () => {
    checkWorkers(workers);
    const [json, firstSeed] = [toJson(wanted), experiment?.seed ?? 0];
    const parcel = await packForMany(experiment);
    const mostCopies = await (await connect())((engine) => engine.checkSweep(parcel, json));

    const byRun: SweepRow[] = [];
    const report = async (): Promise<SweepResult> => {
      const rows = byRun.filter(Boolean);
      const soFar = { rows, summary: await sweepSummary(JSON.parse(json), rows, { time }) };
      if (!signal?.aborted) onProgress?.(soFar);
      return soFar;
    };

    const { total, cells } = (await report()).summary;
    const results = spread(
      Array(total).keys(),
      async (run) => ({ ...parcel, sweep: { json, run } }),
      async (session) => ({ row: await session.use((engine, id) => engine.row(id)) }),
      { signal, gate, workers: Math.min(workers, mostCopies) },
    );
    const keep = ({ index: run, milliseconds, ...result }: Result<{ row: string }>) => {
      const seed = (firstSeed + Math.floor(run / cells.length)) >>> 0;
      const row = result.error ? refused(result.error, run, seed) : JSON.parse(result.row);
      byRun[run] = { ...row, run, seconds: milliseconds / 1000 };
    };
    // A summary takes longer as the rows grow, and must stay a small part of the work.
    const pause = () => Math.max(LEAST_PAUSE, byRun.length * PAUSE_PER_ROW);
    for await (const result of withPauses(results, pause)) {
      if (result) keep(result);
      else if (onProgress) await report();
    }
    return report();
  });
}

/** Passes on each item, and adds an `undefined` one pause after any news, even if no further item has come. */
async function* withPauses<Item>(
  items: AsyncGenerator<Item, void>,
  pause: () => number,
): AsyncGenerator<Item | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let due: Promise<void> | undefined;
  try {
    for (let next = items.next(); ; ) {
      const step = await (due ? Promise.race([due, next]) : next);
      if (step?.done) return;
      due = step ? (due ?? new Promise((resume) => (timer = setTimeout(resume, pause())))) : undefined;
      yield step?.value;
      if (step) next = items.next();
    }
  } finally {
    clearTimeout(timer);
    void items.return();
  }
}

function refused(error: Error, run: number, seed: number): Partial<SweepRow> {
  if (!isRefusal(error) || BREAKDOWNS.includes(error.code)) throw error;
  return { run, seed, measures: {}, notices: [], error: { code: error.code, message: error.message } };
}

/** The spread of each measure in each cell, from any of a sweep's rows in any order. */
export async function sweepSummary(sweep: Sweep, rows: SweepRow[], timing?: Timing): Promise<SweepSummary> {
  return JSON.parse(await tally("sweepSummary", sweep, rows, timing));
}

/** Those rows as CSV, with a line for each run. */
export function sweepCsv(sweep: Sweep, rows: SweepRow[], timing?: Timing): Promise<string> {
  return tally("sweepCsv", sweep, rows, timing);
}

async function tally(
  form: "sweepSummary" | "sweepCsv",
  { vary, seeds }: Sweep,
  rows: SweepRow[],
  { time = false }: Timing = {},
): Promise<string> {
  if (!Array.isArray(rows)) throw refusal("invalid-sweep", "Give the rows as an array.");
  const [json, lines] = [toJson({ vary, seeds }), rows.map(toJson).join("\n")];
  return (await connect())((engine) => engine.tallySweep(form, json, lines, time));
}
