// What the matrix measures. The experiments come from the schema and the presets, so a new method joins by itself.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { link, readLink } from "unmix";
import { root } from "../../scripts/shell.js";

/** @typedef {import("../../www/generated/unmix.js").Preset} Preset */
/** @typedef {import("unmix").Experiment} Experiment */

/** No preset uses it, and nothing was tuned on it. */
const SEED = 8000;
const PRESETS = "src/experiment/presets";
const USERS_OWN = ["table", "csv", "drawn"];

const readJson = (/** @type {string[]} */ ...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));

/** @type {[lab: string, presets: Preset[]][]} */
export const labs = readdirSync(join(root, PRESETS))
  .filter((file) => file.endsWith(".json"))
  .map((file) => [basename(file, ".json"), readJson(PRESETS, file)]);

/**
 * The names that the schema lists for a tagged type.
 * @param {string} type
 * @param {string} tag
 * @returns {string[]}
 */
function variants(type, tag) {
  const { oneOf } = readJson("docs/experiment.schema.json").$defs[type];
  return oneOf.map((/** @type {any} */ { properties }) => properties[tag].const);
}

/** The first preset of each method, and then of each generator that those leave out. */
export function fitPresets() {
  const all = labs.flatMap(([, presets]) => presets);
  /** @type {(wanted: string, nameOf: (experiment: Experiment) => string) => Preset} */
  const first = (wanted, nameOf) => {
    const preset = all.find(({ experiment }) => nameOf(experiment) === wanted);
    if (!preset) throw new Error(`No preset uses “${wanted}”, so there is no size to measure it at.`);
    return preset;
  };
  const ofMethods = variants("Method", "name").map((name) => first(name, ({ method }) => method.name));
  const leftOut = variants("Data", "kind").filter(
    (kind) => !USERS_OWN.includes(kind) && ofMethods.every(({ experiment }) => experiment.data.kind !== kind),
  );
  return [...ofMethods, ...leftOut.map((kind) => first(kind, ({ data }) => data.kind))];
}

/**
 * A preset on the matrix's seed with another number of rows, and its link. A refusal rejects.
 * @param {Preset} preset
 * @param {(rows: number) => number} resize
 */
export async function resized({ experiment: original, rivals }, resize) {
  const { data, method } = (await readLink(await link(original))).experiment;
  const rows = resize(Number("rows" in data && data.rows));
  const experiment = /** @type {Experiment} */ ({ version: 1, seed: SEED, data: { ...data, rows }, method });
  return { rows, experiment, address: await link(experiment, { rivals }) };
}

/** @typedef {{ rows: number, columns: number, delimiter?: string, cell: (value: number) => string }} Layout */

const sixDecimals = (/** @type {number} */ value) => value.toFixed(6);
/** @type {(layout: Layout) => Layout[]} */
const andLonger = (layout) => [layout, { ...layout, rows: 10 * layout.rows }];

/** Each kind of CSV file, at two sizes. */
export const FILES = {
  "Six decimals": andLonger({ rows: 100_000, columns: 10, cell: sixDecimals }),
  "Decimal commas": andLonger({
    rows: 100_000,
    columns: 10,
    delimiter: ";",
    cell: (value) => sixDecimals(value).replace(".", ","),
  }),
  "Full precision": andLonger({ rows: 50_000, columns: 10, cell: String }),
  Wide: [100, 1000].map((columns) => ({ rows: 10_000, columns, cell: sixDecimals })),
  "Near the limit": andLonger({ rows: 100_000, columns: 50, cell: sixDecimals }),
};

/** Tables that go into a link. The larger is about the most that fits. */
export const LINKED = andLonger({ rows: 200, columns: 2, cell: (value) => value.toFixed(4) });

/**
 * Random numbers under the names x0, x1, … A long file repeats its first 10,000 rows.
 * @param {string} path
 * @param {Layout} layout
 */
export function writeTable(path, { rows, columns, delimiter = ",", cell }) {
  const line = (/** @type {(at: number) => string} */ field) =>
    `${Array.from({ length: columns }, (_, at) => field(at)).join(delimiter)}\n`;
  const length = Math.min(rows, 10_000);
  const block = Array.from({ length }, () => line(() => cell(2 * Math.random() - 1))).join("");
  writeFileSync(
    path,
    line((at) => `x${at}`),
  );
  for (let written = 0; written < rows; written += length) appendFileSync(path, block);
}
