// The two studies of Varıcı et al. (2024), as sweeps. Nothing here touches the DOM, so a benchmark can use it.
import type { CellSummary, Experiment, Hardness, MultiNode, Spread, Sweep } from "../../generated/unmix.js";
import type { Umni } from "./types.js";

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
  shd?: Spread;
  mcc?: Spread;
  wronglyMixed?: Spread;
}

type Settings = Pick<Experiment, "data" | "method">;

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

/** An experiment and its sweep over these cells, with the seeds from 1 up. */
export function sweepOf(cells: Cell[], seeds: number): [Experiment, Sweep] {
  const values = cells.map(settingsOf);
  return [
    { version: 1, seed: 1, ...(values[0] as Settings) },
    { vary: [{ values }], seeds },
  ];
}

export function tallyOf({ keepsDoubted }: Cell, { done, measures }: CellSummary): Tally {
  const { shd, mcc, wronglyMixed, shdUnlessFailed, mccUnlessFailed } = measures;
  const counts = { runs: done, failures: done - (shdUnlessFailed?.count ?? 0) };
  return keepsDoubted
    ? { ...counts, shd, mcc, wronglyMixed }
    : { ...counts, shd: shdUnlessFailed, mcc: mccUnlessFailed };
}

/** The paper's algorithm is told the number of latents, as it was there. */
function settingsOf({ method, interventions, data }: Cell): Settings {
  const scores = data.scoreSnr === undefined ? "gaussian" : "given";
  return {
    data: { kind: "multi-node", ...data, interventions },
    method:
      method === "umni"
        ? { name: method, interventions }
        : { name: method, interventions, scores, latentCount: data.latents },
  };
}
