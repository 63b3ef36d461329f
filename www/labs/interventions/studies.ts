// The two studies of Varıcı et al. (2024). Nothing here touches the DOM, so a benchmark can bundle and run it.
import { type BatchOptions, batch } from "../../api/batch.js";
import { estimateMean } from "../../api/means.js";
import type { Experiment, Hardness, MatchedLatents, MeanEstimate, MultiNode } from "../../generated/unmix.js";
import type { Picture, Umni } from "./types.js";

/** One method on one setting of the generator, to be run on many seeds. */
export interface Cell {
  method: Umni["name"];
  interventions: Hardness;
  data: MultiNode;
  /** Whether a run with a doubted result still counts towards the means. */
  keepsDoubted: boolean;
}

/** A cell's results so far. */
export interface Tally {
  runs: number;
  /** The runs with a failed search, an undecided result, a refusal or the wrong number of latents. */
  failures: number;
  shd?: MeanEstimate;
  mcc?: MeanEstimate;
  wronglyMixed?: MeanEstimate;
}

export const KINDS: Hardness[] = ["soft", "hard"];

/** The means of 100 runs that the paper gives, by the number of latents. */
export const PUBLISHED: ({ latents: number } & Record<Hardness, { shd: number; mcc: number }>)[] = [
  { latents: 4, soft: { shd: 0.77, mcc: 0.96 }, hard: { shd: 0.66, mcc: 0.98 } },
  { latents: 5, soft: { shd: 1.93, mcc: 0.93 }, hard: { shd: 1.8, mcc: 0.98 } },
  { latents: 6, soft: { shd: 3.39, mcc: 0.92 }, hard: { shd: 3.05, mcc: 0.95 } },
  { latents: 7, soft: { shd: 4.62, mcc: 0.91 }, hard: { shd: 6.12, mcc: 0.91 } },
  { latents: 8, soft: { shd: 8.26, mcc: 0.9 }, hard: { shd: 9.01, mcc: 0.88 } },
];

/** The authors left their failed searches out of the means. The default is spared nothing. */
export const TABLE: Cell[] = PUBLISHED.flatMap(({ latents }) =>
  KINDS.flatMap((interventions): Cell[] => {
    const data = { latents, observed: 50, rows: 100_000 };
    return [
      { method: "umni-paper", interventions, data, keepsDoubted: false },
      { method: "umni", interventions, data, keepsDoubted: true },
    ];
  }),
);

export const DECIBELS = [10, 20, 25, 30, 35, 40, 50, 60];

/** Quadratic latents. The paper's algorithm gets exact scores with noise added, and the default gets none. */
export const SENSITIVITY: Cell[] = KINDS.flatMap((interventions): Cell[] => {
  const data: MultiNode = { latents: 5, observed: 20, rows: 10_000, mechanisms: "quadratic" };
  const shared = { interventions, keepsDoubted: true };
  return [
    { ...shared, method: "umni", data },
    ...DECIBELS.map((scoreSnr): Cell => ({ ...shared, method: "umni-paper", data: { ...data, scoreSnr } })),
  ];
});

/** Runs the seeds from 1 up, each in every cell before the next, and yields a cell's tally whenever it grows. */
export async function* study(
  cells: Cell[],
  seeds: number,
  options: Pick<BatchOptions, "signal" | "workers"> = {},
): AsyncGenerator<[Cell, Tally]> {
  const experiments = Array.from({ length: seeds }, (_, at) =>
    cells.map((cell) => experimentOf(cell, at + 1)),
  );
  const records = cells.map((cell) => ({ cell, runs: 0, failures: 0, scores: [] as MatchedLatents[] }));
  for await (const { index, view } of batch(experiments.flat(), { ...options, want: "view" })) {
    const record = records[index % cells.length] as (typeof records)[number];
    const picture = view as Picture | undefined;
    const [score, doubt] = [picture?.trueLatents?.stages.at(-1)?.matched, picture?.stages.at(-1)?.doubt];
    record.runs++;
    if (!score || doubt) record.failures++;
    if (score && (!doubt || record.cell.keepsDoubted)) record.scores.push(score);

    const { cell, runs, failures, scores } = record;
    const [shd, mcc, wronglyMixed] = await Promise.all([
      estimateMean(scores.map(({ graph }) => graph.shd)),
      estimateMean(scores.map(({ mcc }) => mcc)),
      estimateMean(scores.map(({ wronglyMixed }) => wronglyMixed)),
    ]);
    yield [cell, { runs, failures, shd, mcc, wronglyMixed }];
  }
}

/** The paper's algorithm is told the number of latents, as it was there. */
function experimentOf({ method, interventions, data }: Cell, seed: number): Experiment {
  const scores = data.scoreSnr === undefined ? "gaussian" : "given";
  return {
    version: 1,
    seed,
    backend: "cpu",
    data: { kind: "multi-node", ...data, interventions },
    method:
      method === "umni"
        ? { name: method, interventions }
        : { name: method, interventions, scores, latentCount: data.latents },
  };
}
