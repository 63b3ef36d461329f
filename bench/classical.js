// How well and how fast the classical graph methods do on the built-in generator.
import { run } from "unmix";

const FIRST_SEED = 7000;
const METHODS = /** @type {const} */ (["pc", "sgs", "fci", "ges", "direct-lingam", "ica-lingam"]);
const LIMITS = { pc: 100, sgs: 16, fci: 60, ges: 100, "direct-lingam": 100, "ica-lingam": 100 };

/** @typedef {import("unmix").Data & { kind: "graph" }} Graph */

/**
 * @param {(typeof METHODS)[number] | "order-flow" | "gran-dag" | "notears-mlp"} name
 * @param {Omit<Graph, "kind">} settings
 * @param {number} seeds
 */
export async function trials(name, settings, seeds) {
  const all = [];
  for (let seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++) {
    const start = process.cpuUsage();
    const report = await run({ version: 1, seed, data: { kind: "graph", ...settings }, method: { name } });
    all.push({ report, milliseconds: process.cpuUsage(start).user / 1000 });
  }
  return all;
}

/** Mean SHD / the empty graph's (times undecided), over 50 seeds of 10 nodes, 15 edges and 2,000 rows. */
export async function scoreMethods() {
  /** @type {Record<string, Omit<Graph, "kind">>} */
  const worlds = {
    "non-Gaussian": {},
    "200 rows": { rows: 200 },
    Gaussian: { noise: "gaussian" },
    "2 hidden": { hidden: 2 },
    nonlinear: { mechanisms: "gp", noise: "gaussian" },
  };
  const rows = [];
  for (const name of METHODS) {
    /** @type {Record<string, string>} */
    const row = { name };
    for (const [world, settings] of Object.entries(worlds)) {
      const runs = await trials(name, { nodes: 10, edges: 15, rows: 2000, ...settings }, 50);
      const mean = (/** @type {"shd" | "emptyShd"} */ field) =>
        (runs.reduce((sum, { report }) => sum + Number(report.score?.graph?.[field]), 0) / 50).toFixed(1);
      const undecided = runs.filter(({ report }) => report.claim === "undecided").length;
      row[world] = `${mean("shd")} / ${mean("emptyShd")}${undecided ? ` (${undecided})` : ""}`;
    }
    const independent = await trials(name, { nodes: 10, edges: 0 }, 500);
    row["false alarms in 500"] = String(independent.filter(({ report }) => report.edges?.length).length);
    rows.push(row);
  }
  return rows;
}

/** Median milliseconds of CPU time in five runs on 2,000 rows, generating them included. */
export async function timeMethods() {
  const rows = [];
  for (const name of METHODS) {
    const time = async (/** @type {Omit<Graph, "kind">} */ settings) => {
      const runs = await trials(name, { rows: 2000, ...settings }, 5);
      return Math.round(Number(runs.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b)[2]));
    };
    const nodes = LIMITS[name];
    const star = Array.from({ length: nodes - 1 }, (_, at) => ({ from: "x1", to: `x${at + 2}` }));
    rows.push({
      name,
      "16 nodes, 32 edges": await time({ nodes: 16, edges: 32 }),
      "at the limit": await time({ nodes, edges: 2 * nodes }),
      "one hidden cause of all": await time({ nodes, edges: star, hidden: ["x1"] }),
    });
  }
  return rows;
}
