// How often the pair methods are right on the built-in generators.
import { run } from "unmix";

const FIRST_SEED = 7000;
const FAMILIES = /** @type {const} */ ([
  "cubic-laplace",
  "linear-laplace",
  "additive-gp",
  "location-scale",
  "sigmoid-modulation",
  "linear-gaussian",
]);

/**
 * @param {import("unmix").Data} data
 * @param {import("unmix").Method} method
 * @param {number} seeds
 */
async function reports(data, method, seeds) {
  const all = [];
  for (let seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++)
    all.push(await run({ version: 1, seed, data, method }));
  return all;
}

/** Percentages of 100 seeds: best guess right / decided / decided and wrong. */
export async function scorePairs() {
  const rows = [];
  for (const family of FAMILIES) {
    /** @type {Record<string, string>} */
    const row = { family };
    for (const name of /** @type {const} */ (["cause-effect", "carefl", "realnvp"])) {
      const runs = await reports({ kind: "pair", family }, { name }, 100);
      const right = runs.filter(({ direction }) => direction?.cause === "x");
      const decided = runs.filter(({ direction }) => direction?.decided);
      row[name] =
        `${right.length} / ${decided.length} / ${decided.filter((report) => !right.includes(report)).length}`;
    }
    rows.push(row);
  }
  return rows;
}
