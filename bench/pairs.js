// How often the pair methods are right on the built-in generators, and how the three stacks compare.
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

/** Each fixed order's validation loss less the alternating stack's: mean ± standard error over 20 seeds. */
export async function compareStacks() {
  const rows = [];
  for (const kind of /** @type {const} */ (["moons", "pair"])) {
    for (const base of /** @type {const} */ (["laplace", "gaussian"])) {
      const runs = await reports({ kind, rows: 1280 }, { name: "realnvp", base }, 20);
      const [forward, backward] = [0, 1].map((stack) => {
        const gaps = runs.map(
          ({ evidence }) => Number(evidence?.models[stack]?.loss) - Number(evidence?.models[2]?.loss),
        );
        const mean = gaps.reduce((sum, gap) => sum + gap) / gaps.length;
        const error =
          Math.hypot(...gaps.map((gap) => gap - mean)) / Math.sqrt(gaps.length * (gaps.length - 1));
        return `${mean.toFixed(3)} ± ${error.toFixed(3)}`;
      });
      rows.push({ data: kind, base, "x → y": forward, "y → x": backward });
    }
  }
  return rows;
}
