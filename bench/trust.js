// How often the checks of assumptions raise a doubt, and what resampling says about right and wrong edges.
import { run, stability } from "unmix";

const FIRST_SEED = 7000;

/** @typedef {Omit<import("unmix").Data & { kind: "graph" }, "kind">} Settings */
/** @typedef {"pc" | "fci" | "ges" | "direct-lingam" | "ica-lingam" | "fastica" | "order-flow" | "gran-dag" | "notears-mlp"} Name */

const SMALL = { nodes: 4, edges: 4 };
/** @type {[Name[], string, Settings, number][]} */
const CASES = [
  [["pc", "fci", "ges"], "met: Gaussian", { noise: "gaussian" }, 200],
  [["pc", "fci", "ges", "direct-lingam", "ica-lingam", "fastica"], "met: non-Gaussian", {}, 200],
  [["ges", "direct-lingam"], "met: 200 rows", { rows: 200 }, 200],
  [["order-flow"], "met: non-Gaussian", {}, 50],
  [["order-flow"], "met: nonlinear", { mechanisms: "gp" }, 50],
  [["order-flow"], "met: changing noise", { mechanisms: "location-scale" }, 50],
  [["order-flow"], "met: warped", { mechanisms: "post-nonlinear" }, 50],
  [["notears-mlp"], "met: nonlinear, 4 nodes", { ...SMALL, mechanisms: "gp", noise: "gaussian" }, 20],
  [["pc", "ges", "direct-lingam", "fastica"], "broken: nonlinear", { mechanisms: "gp" }, 100],
  [["pc", "ges", "direct-lingam", "order-flow"], "broken: 2 hidden causes", { hidden: 2 }, 50],
  [["notears-mlp"], "broken: changing noise, 4 nodes", { ...SMALL, mechanisms: "location-scale" }, 20],
];

/** @param {Name} name @param {Settings} settings @param {number} offset */
function experiment(name, settings, offset) {
  const data = /** @type {const} */ ({ kind: "graph", nodes: 8, edges: 10, rows: 1000, ...settings });
  return /** @type {const} */ ({ version: 1, seed: FIRST_SEED + offset, data, method: { name } });
}

/** The tables on which any check of an assumption raises a doubt, and each check's count. */
export async function countDoubts(cases = CASES) {
  const rows = [];
  for (const [names, assumptions, settings, tables] of cases) {
    for (const name of names) {
      /** @type {Record<string, number>} */
      const byKind = {};
      let [doubted, wrongly] = [0, 0];
      for (let offset = 0; offset < tables; offset++) {
        const { checks, score } = await run(experiment(name, settings, offset));
        const doubts = checks.filter(({ doubt }) => doubt);
        for (const { kind } of doubts) byKind[kind] = (byKind[kind] ?? 0) + 1;
        doubted += Number(doubts.some(({ kind }) => kind !== "graph-fits"));
        wrongly += Number(score?.graph?.shd === 0 && doubts.length > 0);
      }
      rows.push({ name, assumptions, tables, doubted, "any check, graph right": wrongly, ...byKind });
    }
  }
  return rows;
}

/** How many reported arrows are true ones, among those that come back often, sometimes and seldom. */
export async function scoreSupport() {
  const names = "abcdefgh";
  const truth = ["ab", "ac", "bd", "cd", "de", "cf", "ef", "fg", "bh", "gh"];
  const settings = {
    nodes: [...names],
    edges: truth.map(([from = "", to = ""]) => ({ from, to })),
    rows: 300,
  };
  const rows = [];
  for (const name of /** @type {const} */ (["pc", "ges", "direct-lingam"])) {
    /** @type {boolean[][]} */
    const bins = [[], [], []];
    for (let offset = 0; offset < 40; offset++) {
      const { edges } = (await stability(experiment(name, settings, offset), { workers: 1 })).stability;
      for (const { from, to, same } of edges.filter(
        ({ reported, kind }) => reported && kind === "directed",
      )) {
        bins[Number(same < 40) + Number(same < 25)]?.push(truth.includes(from + to));
      }
    }
    const [often, sometimes, seldom] = bins.map((bin) => `${bin.filter(Boolean).length} of ${bin.length}`);
    rows.push({ name, "40 to 50": often, "25 to 39": sometimes, "0 to 24": seldom });
  }
  return rows;
}
