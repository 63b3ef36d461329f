// The two studies of Varıcı et al. (2024), as sweeps.
import type { CellSummary, Experiment, Hardness, MultiNode, Spread, Sweep } from "../../generated/unmix.js";
import { umni } from "../../results/studies.json";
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

interface PublishedCase {
  label: string;
  set: { "data.latents": number; "data.interventions": Hardness };
  published: Record<"shd" | "mcc", string[]>;
}

type Settings = Pick<Experiment, "data" | "method">;

export const KINDS: Hardness[] = ["soft", "hard"];

/** The rows of the paper's table, each with its means of 100 runs as they were printed. */
export const PUBLISHED = ((umni.studies[0]?.cases ?? []) as PublishedCase[]).map(
  ({ label, set, published }) => {
    const shared = {
      interventions: set["data.interventions"],
      data: { latents: set["data.latents"], observed: 50, rows: 100_000 },
    };
    // The authors left their failed searches out of the means. The default is spared nothing.
    const cells: Cell[] = [
      { ...shared, method: "umni-paper", keepsDoubted: false },
      { ...shared, method: "umni", keepsDoubted: true },
    ];
    return { label, ...published, cells };
  },
);

export const TABLE = PUBLISHED.flatMap(({ cells }) => cells);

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
