// How well and how fast order-flow, gran-dag and notears-mlp find the built-in generator's graphs.
import { trials } from "./classical.js";

/** @typedef {Omit<import("unmix").Data & { kind: "graph" }, "kind">} Graph */

/** @type {Record<string, Graph>} */
const WORLDS = {
  gp: { mechanisms: "gp" },
  mlp: { mechanisms: "mlp" },
  "location-scale": { mechanisms: "location-scale" },
  "post-nonlinear": { mechanisms: "post-nonlinear" },
  "linear, non-Gaussian": { mechanisms: "linear", noise: "mixed" },
};

/**
 * The mean SHD, and in brackets the mean seconds of CPU time, over three seeds of 1,000 rows.
 * @param {Parameters<typeof trials>[0]} name
 * @param {Graph} settings
 */
async function summarise(name, settings) {
  const runs = await trials(name, { noise: "gaussian", ...settings }, 3);
  const shd = runs.reduce((sum, { report }) => sum + Number(report.score?.graph?.shd), 0) / runs.length;
  const seconds = runs.reduce((sum, { milliseconds }) => sum + milliseconds / 1000, 0) / runs.length;
  return `${shd.toFixed(1)} (${seconds.toFixed(1)})`;
}

/** The three methods on the same 10 nodes and 20 edges. */
export async function compareMethods() {
  const rows = [];
  for (const [world, settings] of Object.entries(WORLDS)) {
    /** @type {Record<string, string>} */
    const row = { world };
    for (const name of /** @type {const} */ (["order-flow", "gran-dag", "notears-mlp"])) {
      row[name] = await summarise(name, { nodes: 10, edges: 20, ...settings });
    }
    rows.push(row);
  }
  return rows;
}

/** order-flow on larger graphs, with the process's peak memory so far. */
export async function scaleOrderFlow() {
  const rows = [];
  for (const nodes of [20, 50]) {
    const gp = await summarise("order-flow", { nodes, edges: 2 * nodes, mechanisms: "gp" });
    rows.push({ nodes, gp, "peak MB": Math.round(process.resourceUsage().maxRSS / 1024) });
  }
  return rows;
}

/** In how many of 200 tables of 10 independent columns order-flow finds an edge. */
export async function countFalseAlarms() {
  const runs = await trials("order-flow", { nodes: 10, edges: 0 }, 200);
  return [{ "false alarms in 200": runs.filter(({ report }) => report.edges?.length).length }];
}
