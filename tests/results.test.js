// The recorded results, and the docs page that shows them. tests/browser/results.test.js has the site's page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { link, readLink, run } from "unmix";
import { measure, rerunStudies } from "../bench/results.js";
import { DOCS, withResults } from "../bench/results-docs.js";
import { compare, lossesIn } from "../scripts/results/compare.js";
import { readMeasured, studies, sweepOf } from "../scripts/results/studies.js";

const measured = readMeasured();
const stale = (id) => `Run: npm run bench results ${id}`;

test("the docs page is what the data make of it", () => {
  const page = readFileSync(DOCS, "utf8");
  assert.equal(page, withResults(page), stale("carefl"));
});

test("each study's link opens the sweep that the study now defines", async () => {
  assert.deepEqual(
    Object.keys(measured),
    studies.map(({ id }) => id),
  );
  for (const study of studies) {
    const [experiment, sweep] = sweepOf(study, measured[study.id].seeds);
    const opened = await readLink(measured[study.id].link);
    assert.deepEqual(opened, await readLink(await link(experiment, { sweep })), stale(study.id));
  }
});

test("every published number has our runs beside it, with a spread over seeds", () => {
  const tables = compare().flatMap(({ results }) => results.flatMap((result) => result.tables));
  const rows = tables.filter(({ columns }) => columns[0].mark === "published").flatMap(({ rows }) => rows);
  const cases = studies.flatMap(({ cases }) => cases);
  assert.equal(rows.length, cases.flatMap(({ published = {} }) => Object.keys(published)).length);
  for (const { label, entries } of rows) {
    const [published, ...ours] = entries;
    assert.ok(Number.isFinite(published.value) && ours.length > 0, label);
    for (const { spread } of ours) assert.match(spread, /^(± [\d.]+|\[.+\])( \(\d+ runs\))?$/, label);
  }
});

test("a cheap study gives the recorded figures again", async () => {
  const study = studies.find(({ id }) => id === "carefl");
  const cases = study.cases.filter(({ set }) => set["data.rows"] === 25);
  const { cells } = await measure({ ...study, cases }, measured.carefl.seeds);
  const recorded = measured.carefl.cells.filter(({ labels }) =>
    cases.some(({ label }) => label === labels[0]),
  );
  assert.deepEqual(cells, recorded, stale("carefl"));
});

test("the default is held against the best other entry, and its losses are listed", () => {
  const methods = Object.values(studies.find(({ id }) => id === "lfoica").methods);
  const cell = (row, method, mean) => ({
    labels: [row, methods[method].label],
    measures: { mixingMse: { count: 5, mean, standardError: 0.0001 } },
  });
  const means = {
    "2 × 4": [0.1, 0.001],
    "3 × 6": [0.1, 0.05],
    "4 × 8": [0.001, 0.0011],
    "5 × 10": [0.002, 0.002],
  };
  const cells = Object.entries(means).flatMap(([row, pair]) => pair.map((mean, at) => cell(row, at, mean)));
  const compared = compare({ lfoica: { seeds: 5, cells } });
  assert.deepEqual(
    compared.flatMap(({ results }) => results)[0].tables[0].rows.map(({ standing }) => standing),
    ["Ahead", "Behind", "Behind, within the spread", "Level"],
  );
  assert.match(lossesIn(compared)[0].text, /2 of 4 rows: 3 × 6; 4 × 8/);
});

test("an unknown study is refused before any runs", async () => {
  await assert.rejects(rerunStudies(["carefl", "nonesuch"]), /no study "nonesuch"/);
});

test("the mixing error is the paper's, whatever the order and signs of the columns", async () => {
  const directions = [10, 55, 100, 150];
  const data = { kind: "overcomplete", directions, rows: 5000 };
  const { mixing, score } = await run({ version: 1, data, method: { name: "lfoica", sources: 4 } });
  const truth = directions.map((degrees) =>
    [Math.cos, Math.sin].map((axis) => axis((degrees * Math.PI) / 180)),
  );
  const nearest = ([x, y]) => {
    const closeness = ([a, b]) => Math.abs(a * x + b * y) / Math.hypot(a, b);
    return Object.values(mixing).sort((one, other) => closeness(other) - closeness(one))[0];
  };
  const length = Math.hypot(...nearest(truth[0]));
  const errors = truth.flatMap((column) =>
    column.map((entry, at) => Math.abs(entry) - Math.abs(nearest(column)[at]) / length),
  );
  assert.ok(Math.abs(score.sources.mixingMse - Math.hypot(...errors) ** 2 / 8) < 1e-12);
});
