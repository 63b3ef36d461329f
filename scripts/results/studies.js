// The papers' studies, and what was last measured of them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../shell.js";

/** @typedef {Record<string, unknown>} Changes Values by their paths in the experiment, as in a sweep. */
/** @typedef {{ method: "paper" | "default", measure: string, label?: string }} Series */
/**
 * @typedef {object} Case A row of a study's tables.
 * @property {string} label
 * @property {Changes} set
 * @property {Record<string, string[]>} [published] By panel and as printed: the figure, then any quartiles.
 */
/**
 * @typedef {object} Panel A figure and its table.
 * @property {string} id
 * @property {string} title
 * @property {"higher" | "lower"} better
 * @property {number} digits
 * @property {boolean} [isLog]
 * @property {Series[]} series
 */
/**
 * @typedef {object} Study One sweep, of its cases by its methods. Prose has no markup.
 * @property {string} id
 * @property {string} title
 * @property {string} about
 * @property {string} origin Where the published figures stand, or why there are none.
 * @property {"mean" | "median"} statistic
 * @property {number} seeds
 * @property {string} takes Roughly how long, on two cores.
 * @property {Pick<import("unmix").Experiment, "data" | "method">} experiment
 * @property {Record<string, { label: string, set: Changes }>} methods
 * @property {Case[]} cases
 * @property {Panel[]} panels
 * @property {string[]} notes How our runs differ from the published ones.
 */
/** @typedef {{ title: string, citation: string, url?: string, studies: Study[] }} Source */
/**
 * @typedef {object} Measured
 * @property {string} release
 * @property {number} seeds
 * @property {string} link The sweep's fragment.
 * @property {Pick<import("unmix").CellSummary, "labels" | "measures">[]} cells
 */

export const MEASURED = join(root, "www/results/measured.json");

/** @type {Source[]} */
export const sources = Object.values(
  JSON.parse(readFileSync(join(root, "www/results/studies.json"), "utf8")),
);
export const studies = sources.flatMap((source) => source.studies);

/** @returns {Record<string, Measured>} */
export const readMeasured = () => JSON.parse(readFileSync(MEASURED, "utf8"));

/**
 * @param {Study} study
 * @param {number} seeds
 * @returns {[import("unmix").Experiment, import("unmix").Sweep]}
 */
export function sweepOf({ experiment, cases, methods, panels }, seeds) {
  /** @type {(title: string, items: { label: string, set: Changes }[]) => import("unmix").Axis} */
  const axis = (title, items) => ({
    title,
    values: items.map(({ set }) => set),
    labels: items.map(({ label }) => label),
  });
  const compared = Object.values(methods);
  const vary = [axis("Case", cases), ...(compared.length > 1 ? [axis("Method", compared)] : [])];
  return [
    { version: 1, seed: 1, ...experiment },
    { vary, seeds, measure: panels[0]?.series.at(-1)?.measure },
  ];
}
