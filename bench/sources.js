// How well and how fast the four estimators for sources recover the built-in mixtures.
import { run, Session } from "unmix";

/** @typedef {import("unmix").Data} Data */
/** @typedef {import("unmix").Method} Method */
/** @typedef {import("unmix").Report} Report */

const SEEDS = Array.from({ length: 10 }, (_, index) => 7000 + index);
/** @type {Record<string, Extract<Data, { kind: "overcomplete" }>["shapes"]>} */
const SHAPES = {
  mixed: ["laplace", "exponential", "uniform", "bimodal"],
  Laplace: ["laplace"],
  awkward: ["student", "log-normal", "chi-square", "discrete", "outliers"],
};

/** @param {number} value */
const rounded = (value) => Number(value.toPrecision(2));
/** @param {(number | undefined)[]} values */
const mean = (values) => rounded(values.map(Number).reduce((sum, value) => sum + value) / values.length);

/**
 * Each seed's report, and the mean CPU seconds of a run, generating the data included.
 * @param {Data} data
 * @param {Method} method
 */
async function trials(data, method) {
  const [start, reports] = [process.cpuUsage(), /** @type {Report[]} */ ([])];
  for (const seed of SEEDS) reports.push(await run({ version: 1, seed, backend: "cpu", data, method }));
  return { reports, seconds: rounded(process.cpuUsage(start).user / 1e6 / SEEDS.length) };
}

export async function scoreMixtures() {
  const rows = [];
  for (const sensors of [2, 3, 5]) {
    for (const [name, shapes] of Object.entries(SHAPES)) {
      const sources = 2 * sensors;
      const { reports, seconds } = await trials(
        { kind: "overcomplete", sensors, sources, shapes },
        { name: "lfoica", sources },
      );
      const angles = reports.map(({ score }) => Number(score?.sources?.angle));
      rows.push({
        sensors,
        sources,
        shapes: name,
        degrees: mean(angles),
        worst: rounded(Math.max(...angles)),
        seconds,
      });
    }
  }
  return rows;
}

export async function scoreApplications() {
  /** @type {[string, Data, Method][]} */
  const cases = [
    ["noisy sensors, 5 nodes", { kind: "measurement-error" }, { name: "lfoica-measurement-error" }],
    [
      "the same, awkward",
      { kind: "measurement-error", shapes: SHAPES.awkward },
      { name: "lfoica-measurement-error" },
    ],
    [
      "7 nodes, 5,000 rows",
      { kind: "measurement-error", nodes: 7, rows: 5000 },
      { name: "lfoica-measurement-error" },
    ],
    ["series, 2 nodes, factor 2", { kind: "subsampled", nodes: 2 }, { name: "lfoica-subsampled", factor: 2 }],
    [
      "5 nodes, factor 3",
      { kind: "subsampled", nodes: 5, factor: 3 },
      { name: "lfoica-subsampled", factor: 3 },
    ],
  ];
  const rows = [];
  for (const [problem, data, method] of cases) {
    const { reports, seconds } = await trials(data, method);
    const errors = reports.map(({ score }) => Number(score?.sources?.rmse));
    const baseline =
      data.kind === "subsampled"
        ? reports.map(({ score }) => score?.sources?.baselineRmse?.[1])
        : (await trials(data, { name: "direct-lingam" })).reports.map(({ score }) => score?.sources?.rmse);
    rows.push({
      problem,
      RMSE: mean(errors),
      worst: rounded(Math.max(...errors)),
      "LiNGAM or root": mean(baseline),
      seconds,
    });
  }
  return rows;
}

/** One step of `lfoica-mlp` at batch 2,000, on one core. */
export async function timeNetworkStep() {
  const rows = [];
  for (const sensors of [2, 5]) {
    const sources = 2 * sensors;
    const session = await Session.start({
      version: 1,
      backend: "cpu",
      data: { kind: "overcomplete", sensors, sources },
      method: { name: "lfoica-mlp", sources, start: "random", batch: 2000, steps: 200 },
    });
    // The first steps read the data.
    while (session.status.step < session.status.total - 190) await session.advance();
    const [first, start] = [session.status.step, process.cpuUsage()];
    while (!(await session.advance({ milliseconds: 200 })).done);
    rows.push({
      sensors,
      sources,
      "ms per step": rounded(process.cpuUsage(start).user / 1e3 / (session.status.step - first)),
    });
    await session.close();
  }
  return rows;
}
