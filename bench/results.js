// Reruns the papers' studies, and writes www/results/measured.json and docs/results.md.
import { readFileSync, writeFileSync } from "node:fs";
import { link, sweep } from "unmix";
import { MEASURED, readMeasured, studies, sweepOf } from "../scripts/results/studies.js";
import { DOCS, withResults } from "./results-docs.js";

const RELEASE = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;

/** @param {string[]} words The studies' ids, or none for all; `seeds=N` replaces their numbers of seeds. */
export async function rerunStudies(words) {
  const ids = words.filter((word) => !word.startsWith("seeds="));
  const seeds = words.find((word) => !ids.includes(word))?.slice("seeds=".length);
  const known = studies.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown) throw new Error(`There is no study "${unknown}" among ${known.join(", ")}.`);
  if (seeds !== undefined && !(Number(seeds) >= 2)) throw new Error("A spread needs seeds=2 or more.");

  for (const study of studies.filter(({ id }) => !ids.length || ids.includes(id))) {
    const start = performance.now();
    const measured = await measure(study, Number(seeds ?? study.seeds));
    const all = { ...readMeasured(), [study.id]: measured };
    const entries = known.flatMap((id) => (all[id] ? `  "${id}": ${inLines(all[id])}` : []));
    writeFileSync(MEASURED, `{\n${entries.join(",\n")}\n}\n`);
    writeFileSync(DOCS, withResults(readFileSync(DOCS, "utf8")));
    console.log(`${study.id}: ${Math.round((performance.now() - start) / 1000)} s`);
  }
}

/**
 * @param {import("../scripts/results/studies.js").Study} study
 * @param {number} seeds
 * @returns {Promise<import("../scripts/results/studies.js").Measured>}
 */
export async function measure(study, seeds) {
  const [experiment, plan] = sweepOf(study, seeds);
  const { summary } = await sweep(experiment, plan);
  const shown = study.panels.flatMap(({ series }) => series.map(({ measure }) => measure));
  const cells = summary.cells.map(({ labels, measures, refusal }) => {
    if (refusal) console.warn(`${study.id}, ${labels.join(", ")}: ${refusal}`);
    return {
      labels,
      measures: Object.fromEntries(Object.entries(measures).filter(([id]) => shown.includes(id))),
    };
  });
  const fragment = await link(experiment, { sweep: plan });
  return { release: RELEASE, seeds, link: fragment, cells: JSON.parse(JSON.stringify(cells, rounded)) };
}

/** @type {(key: string, value: unknown) => unknown} */
const rounded = (_, value) => (typeof value === "number" ? Number(value.toPrecision(6)) : value);

/** A line for each cell, so that a change reads well. */
function inLines(/** @type {import("../scripts/results/studies.js").Measured} */ { cells, ...rest }) {
  const lines = cells.map((cell) => `    ${JSON.stringify(cell)}`);
  return `${JSON.stringify(rest).slice(0, -1)},"cells":[\n${lines.join(",\n")}\n  ]}`;
}
