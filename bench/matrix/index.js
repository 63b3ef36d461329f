// Time and peak memory of every method, generator and lab, and of tables and links, through every interface.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fit, link, presets } from "unmix";
import { FILES, fitPresets, LINKED, labs, resized, writeTable } from "./cases.js";
import { inPackage, inPage, redraw, timeFit, timeLink, timeTable, visit } from "./pages.js";
import { inCommand, inNode } from "./processes.js";

/** @typedef {import("./timing.js").Cost} Cost */
/** @typedef {import("./pages.js").Venue & { program: string, folder: string }} Venue */
/** @typedef {Record<string, Record<string, unknown>>} Rows A row for each of some tables, by their titles. */

const PLOTTED_ROWS = 100_000;

const figure = (/** @type {number | undefined} */ value) =>
  value?.toLocaleString("en", value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 }) ??
  "–";
const both = (/** @type {(number | undefined)[]} */ values) => values.map(figure).join(" / ");
const times = (/** @type {Cost[]} */ costs) => both(costs.map(({ milliseconds }) => milliseconds));
const peaks = (/** @type {Cost[]} */ costs) => both(costs.map(({ megabytes }) => megabytes));
const growth = (/** @type {Cost[]} */ [small, large]) =>
  small && large && `${(large.milliseconds / small.milliseconds).toFixed(1)}×`;
const block = (/** @type {number} */ milliseconds) => (milliseconds ? figure(milliseconds) : "under 50");

/**
 * What the page adds to the package: in percent where that takes half a second, and else in milliseconds.
 * @param {Cost[]} page
 * @param {Cost[]} alone
 */
function overhead(page, alone) {
  const added = alone.map(({ milliseconds }, at) => {
    const more = Number(page[at]?.milliseconds) - milliseconds;
    return milliseconds < 500 ? `${Math.round(more)} ms` : `${Math.round((100 * more) / milliseconds)}%`;
  });
  return added.join(" / ").replaceAll("-", "−");
}

/** @type {(venue: Venue, preset: import("./cases.js").Preset) => Promise<Rows>} */
async function measureFit(venue, preset) {
  const small = await resized(preset, (rows) => rows);
  const large = await resized(preset, (rows) => 10 * rows).catch((error) => {
    if (error.code !== "out-of-range") throw error;
  });
  const sizes = large ? [small, large] : [small];
  const [experiments, addresses] = [sizes.map((size) => size.experiment), sizes.map((size) => size.address)];
  const [start, node] = [inNode("start", experiments), inNode("fit", experiments)];
  const command = await inCommand(
    venue.program,
    addresses.map((address) => ["run", address]),
  );
  const alone = await inPackage(venue, experiments);
  const page = await visit(venue, small.address, (page) => inPage(page, addresses, timeFit));
  const names = { Method: `\`${small.experiment.method.name}\``, Data: `\`${small.experiment.data.kind}\`` };
  return {
    "Fits, ms": {
      ...names,
      Rows: large ? both([small.rows, large.rows]) : `${figure(small.rows)} / past the limit`,
      Start: times(start),
      Node: times(node),
      Growth: growth(node),
      Command: times(command),
      Chromium: times(alone),
      Page: times(page.result),
      "Page adds": overhead(page.result, alone),
    },
    "Fits, peak MB": { ...names, Node: peaks(node), Command: peaks(command), Page: peaks(page.result) },
    "A cold page, ms": {
      ...names,
      "First plot": figure(page.cold.plot),
      Verdict: figure(page.cold.verdict),
      "Longest block": block(page.cold.longest),
      "Longest in later runs": block(page.longest),
    },
  };
}

/** @type {(venue: Venue, name: string, layouts: import("./cases.js").Layout[]) => Promise<Rows>} */
async function measureTable(venue, name, layouts) {
  const paths = layouts.map((layout, at) => {
    const path = join(venue.folder, `table-${at}.csv`);
    writeTable(path, layout);
    return path;
  });
  const node = inNode("table", paths);
  const command = await inCommand(
    venue.program,
    paths.map((path) => ["fit", "cause-effect", path, "--columns", "x0,x1"]),
  );
  const page = await visit(venue, "", (page) => inPage(page, paths, timeTable));
  return {
    "Tables, ms": {
      File: name,
      "Million cells": both(layouts.map(({ rows, columns }) => (rows * columns) / 1e6)),
      MB: both(paths.map((path) => statSync(path).size / 1e6)),
      Node: times(node),
      Growth: growth(node),
      Command: times(command),
      Page: times(page.result),
      "Longest block": block(page.longest),
    },
    "Tables, peak MB": { File: name, Node: peaks(node), Command: peaks(command), Page: peaks(page.result) },
  };
}

/** @type {(venue: Venue, name: string, experiments: import("unmix").Experiment[]) => Promise<Rows>} */
async function measureLink(venue, name, experiments) {
  const addresses = await Promise.all(
    experiments.map((one) => link(one, { includeTable: true, autorun: false })),
  );
  const node = inNode("link", addresses);
  const command = await inCommand(
    venue.program,
    addresses.map((address) => ["run", address, "--link"]),
  );
  const page = await visit(venue, "", (page) => inPage(page, addresses, timeLink));
  return {
    "Links, ms": {
      Link: name,
      Characters: both(addresses.map(({ length }) => length)),
      Node: times(node),
      Growth: growth(node),
      Command: times(command),
      Page: times(page.result),
    },
  };
}

/** @param {Venue} venue */
function linkedTables({ folder }) {
  return LINKED.map((layout) => {
    const path = join(folder, "linked.csv");
    writeTable(path, layout);
    const data = { kind: /** @type {const} */ ("csv"), text: readFileSync(path, "utf8") };
    return /** @type {import("unmix").Experiment} */ ({ ...presets["cause-effect"], data });
  });
}

/**
 * Writes an experiment's data as a file, and gives a link that asks for that file.
 * @param {import("unmix").Experiment} experiment
 * @param {string} path
 */
async function asTable(experiment, path) {
  const session = await fit(experiment);
  const [bytes, refit] = [await session.export("data.csv"), await session.export("refit.json")];
  await session.close();
  writeFileSync(path, new Uint8Array(await bytes.arrayBuffer()));
  const { data, ...rest } = JSON.parse(await refit.text());
  return link({ ...rest, data: { ...data, bytes } });
}

/** @type {(venue: Venue, lab: string, preset: import("./cases.js").Preset) => Promise<Rows>} */
async function measurePlots(venue, lab, preset) {
  const [small, large] = [await resized(preset, (rows) => rows), await resized(preset, () => PLOTTED_ROWS)];
  const path = join(venue.folder, "data.csv");
  const ofTable = await asTable(large.experiment, path);
  const { result, longest } = await visit(venue, small.address, async (page) => {
    await timeFit(page, large.address);
    const generated = await redraw(page);
    await timeFit(page, ofTable).catch(() => timeTable(page, path));
    return [generated, await redraw(page)];
  });
  return {
    "Plots of 100,000 rows, generated / from a table": {
      Lab: lab,
      "Points drawn": both(result.map(({ points }) => points)),
      Elements: both(result.map(({ elements }) => elements)),
      "Redraw, ms": times(result),
      "Longest block, ms": block(longest),
    },
  };
}

/** @returns {[name: string, measure: (venue: Venue) => Promise<Rows>][]} */
function cases() {
  /** @type {ReturnType<typeof cases>} */
  const all = [];
  for (const preset of fitPresets()) {
    const { method, data } = preset.experiment;
    all.push([`fits ${method.name} ${data.kind}`, (venue) => measureFit(venue, preset)]);
  }
  for (const [name, layouts] of Object.entries(FILES)) {
    all.push([`tables ${name}`, (venue) => measureTable(venue, name, layouts)]);
  }
  const settings = Object.values(presets).slice(0, 1);
  all.push(["links settings", (venue) => measureLink(venue, "Settings alone", settings)]);
  all.push(["links table", (venue) => measureLink(venue, "With a table", linkedTables(venue))]);
  for (const [lab, [preset]] of labs) {
    if (preset) all.push([`plots ${lab}`, (venue) => measurePlots(venue, lab, preset)]);
  }
  return all;
}

/**
 * Measures the cases whose names hold any of the filters, or else all, and gives their tables by title.
 * @param {Omit<Venue, "folder">} venue
 * @param {string[]} filters
 */
export async function measureMatrix(venue, filters) {
  const chosen = cases().filter(
    ([name]) => filters.length === 0 || filters.some((part) => name.includes(part)),
  );
  if (chosen.length === 0) throw new Error(`No case's name holds “${filters.join("” or “")}”.`);
  const folder = mkdtempSync(join(tmpdir(), "unmix-"));
  /** @type {Record<string, Rows[string][]>} */
  const tables = {};
  try {
    for (const [at, [name, measure]] of chosen.entries()) {
      console.error(`${at + 1} of ${chosen.length}: ${name}`);
      for (const [title, row] of Object.entries(await measure({ ...venue, folder }))) {
        tables[title] = [...(tables[title] ?? []), row];
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return tables;
}
