// Sets the measured figures beside the published ones. The page and the docs show the same comparisons.
import { readMeasured, sources } from "./studies.js";

/** @typedef {import("./studies.js").Study} Study */
/** @typedef {import("./studies.js").Panel} Panel */
/** @typedef {import("./studies.js").Measured} Measured */
/** @typedef {{ value: number, low: number, high: number, text: string, spread: string }} Entry */
/** @typedef {{ label: string, entries: (Entry | undefined)[], standing?: string, isBehind?: boolean }} Row */
/** @typedef {{ label: string, mark: "published" | "paper" | "default" }} Column */
/** @typedef {Panel & { caption: string, columns: Column[], rows: Row[], isJudged: boolean }} Table */
/** @typedef {Study & Measured & { tables: Table[], runs: number, command: string }} Result */

export const INTRODUCTION = [
  "Each study sets a paper’s own figures beside our run of its method and our default method, on the same seeds. Our generators follow the papers’ protocols, and the notes list what still differs.",
  "The last column of a table holds our default against the best other entry in the row. It says “within the spread” where their bars overlap. The graph methods are not here, because we could not confirm any published figure for them.",
];

/** Each source, with the results of those of its studies that have been measured. */
export function compare(measured = readMeasured()) {
  const resultOf = (/** @type {Study} */ study) => {
    const own = measured[study.id];
    if (!own) return [];
    const tables = study.panels.map((panel) => tableOf(study, panel, own));
    const [runs, command] = [own.cells.length * own.seeds, `npm run bench results ${study.id}`];
    return /** @type {Result} */ ({ ...study, ...own, tables, runs, command });
  };
  return sources.map((source) => ({ ...source, results: source.studies.flatMap(resultOf) }));
}

/**
 * For each table in which our default is ever behind, the rows where it is.
 * @param {ReturnType<typeof compare>} compared
 */
export function lossesIn(compared) {
  return compared.flatMap(({ title, results }) =>
    results.flatMap((result) =>
      result.tables.flatMap((table) => {
        const lost = table.rows.filter(({ isBehind }) => isBehind).map(({ label }) => label);
        const text = `${table.title}, in ${lost.length} of ${table.rows.length} rows: ${lost.join("; ")}.`;
        return lost.length ? { result, source: title, text } : [];
      }),
    ),
  );
}

/**
 * @param {Study} study
 * @param {Panel} panel
 * @param {Measured} measured
 * @returns {Table}
 */
function tableOf({ cases, methods, statistic }, panel, { cells, seeds }) {
  const hasPublished = cases.some(({ published }) => published);
  const isJudged = panel.series.at(-1)?.method === "default";
  /** @type {Column[]} */
  const columns = panel.series.map(({ method, label }, at) => ({
    label: label ?? methods[method]?.label ?? method,
    mark: at ? "default" : "paper",
  }));
  if (hasPublished) columns.unshift({ label: "Published", mark: "published" });

  const rows = cases.map(({ label, published }) => {
    const entries = panel.series.map(({ method, measure }) => {
      const cell = cells.find(
        ({ labels: [row, column] }) => row === label && (!column || column === methods[method]?.label),
      );
      const spread = cell?.measures[measure];
      return spread && measuredEntry(spread, statistic, panel.digits, seeds);
    });
    if (hasPublished) entries.unshift(publishedEntry(published?.[panel.id]));
    return { label, entries, ...(isJudged && judge(entries, panel.better)) };
  });
  const summary = statistic === "mean" ? "Mean ± standard error" : "Median and quartiles";
  const caption = `${panel.title}; ${panel.better} is better. ${summary} over ${seeds} seeds.`;
  return { ...panel, caption, columns, rows, isJudged };
}

/** @returns {Entry | undefined} */
function publishedEntry(/** @type {string[]} */ [text, low, high] = []) {
  if (!text) return undefined;
  const spread = low ? `[${low}, ${high}]` : "";
  return { value: Number(text), low: Number(low ?? text), high: Number(high ?? text), text, spread };
}

/**
 * @param {import("unmix").Spread} spread
 * @param {Study["statistic"]} statistic
 * @param {number} digits
 * @param {number} seeds
 * @returns {Entry}
 */
function measuredEntry(spread, statistic, digits, seeds) {
  const { count, mean, standardError = 0, lowerQuartile, median, upperQuartile } = spread;
  const shown = (/** @type {number} */ value) => Number(value.toFixed(digits));
  const text = (/** @type {number} */ value) => shown(value).toFixed(digits).replace("-", "−");
  const [value, low, high, range] =
    statistic === "mean"
      ? [mean, mean - standardError, mean + standardError, `± ${text(standardError)}`]
      : [median, lowerQuartile, upperQuartile, `[${text(lowerQuartile)}, ${text(upperQuartile)}]`];
  const runs = count < seeds ? ` (${count} ${count === 1 ? "run" : "runs"})` : "";
  return { value: shown(value), low, high, text: text(value), spread: range + runs };
}

/**
 * How the last entry stands against the best of the others.
 * @param {(Entry | undefined)[]} entries
 * @param {Panel["better"]} better
 */
function judge(entries, better) {
  const merit = (/** @type {Entry} */ { value }) => (better === "higher" ? value : -value);
  const others = entries.slice(0, -1).filter((entry) => entry !== undefined);
  const [ours, rival] = [entries.at(-1), others.sort((one, other) => merit(other) - merit(one))[0]];
  if (!ours) return { standing: "No result", isBehind: true };
  if (!rival) return { standing: "Alone" };
  if (ours.value === rival.value) return { standing: "Level" };
  const isBehind = merit(ours) < merit(rival);
  const overlaps = ours.low <= rival.high && rival.low <= ours.high;
  return { standing: (isBehind ? "Behind" : "Ahead") + (overlaps ? ", within the spread" : ""), isBehind };
}
