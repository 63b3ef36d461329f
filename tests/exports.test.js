// A run's files and its saved model, through the package.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { applyModel, applyModelToCsv, fit, presets, run, Session } from "unmix";
import { root } from "../scripts/shell.js";

const world = { kind: "world", latents: 2, rows: 150 };
const graph = { kind: "graph", nodes: 4, edges: 4, rows: 1500 };
const multiNode = { kind: "multi-node", latents: 3, observed: 6, rows: 3000, sensorNoise: 0.02 };
const cauca = { name: "cauca", effort: 0.03, restarts: 1 };
const published = { ...cauca, encoder: "published", published: { layers: 2, width: 4, steps: 10 } };

/** The report, every file's text, and the session's answer to `ask`. */
async function exported(data, method, ask) {
  const session = await fit({ version: 1, seed: 3, data, method }, { workers: 1 });
  const files = {};
  for (const { name, refusal } of await session.exports()) {
    if (!refusal) files[name] = await (await session.export(name)).text();
  }
  const result = { files, report: await session.report(), answer: await ask?.(session, files) };
  await session.close();
  return result;
}

const cells = (csv) =>
  csv
    .trim()
    .replaceAll('"', "")
    .split("\n")
    .map((line) => line.split(","));
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const covariance = (a, b) => mean(a.map((value, row) => value * b[row])) - mean(a) * mean(b);
const refit = (files) => {
  const experiment = JSON.parse(files["refit.json"]);
  return run({ ...experiment, data: { ...experiment.data, text: files["data.csv"] } }, { workers: 1 });
};

function columns(csv) {
  const [names, ...rows] = cells(csv);
  return Object.fromEntries(names.map((name, at) => [name, rows.map((row) => Number(row[at]))]));
}

function assertClose(found, expected, tolerance) {
  assert.equal(found.length, expected.length);
  const gap = expected.reduce((most, value, at) => Math.max(most, Math.abs(value - found[at])), 0);
  assert.ok(gap <= tolerance, `they differ by ${gap}`);
}

describe("exported data reload to the same fit", () => {
  for (const [data, method, truths] of [
    [{ kind: "pair" }, { name: "cause-effect" }, "edges"],
    [{ ...world, told: "unnamed-targets" }, cauca, "edges weights targets latents"],
    [
      { ...multiNode, graph: [{ from: "z1", to: "z2" }] },
      { name: "umni" },
      "edges weights mixing targets latents",
    ],
    [
      { kind: "common-cause", rows: 2000 },
      { name: "lfoica", sources: 3, restarts: 1 },
      "edges weights mixing latents",
    ],
    [
      { ...graph, rows: 200, hidden: 1, interventions: 2 },
      { name: "order-flow" },
      "edges weights targets latents",
    ],
  ]) {
    test(`${method.name} on ${data.kind}`, async () => {
      const { files, report } = await exported(data, method);
      assert.equal((await refit(files)).digest, report.digest);
      const { latents: _, ...rest } = report;
      const plain = (_key, value) => (ArrayBuffer.isView(value) ? [...value] : value);
      assert.deepEqual(
        JSON.parse(files["report.json"], (_key, value) => (value === 0 ? 0 : value)),
        JSON.parse(JSON.stringify(rest, plain)),
      );
      const found = Object.keys(files).flatMap(
        (name) => name.match(/^true-(?!adjacency)(.*)\.csv$/)?.[1] ?? [],
      );
      assert.deepEqual(found, truths.split(" "));
    });
  }

  test("a series keeps its gaps, and its model predicts by the report's edges", async () => {
    const method = { name: "lfoica-subsampled", factor: 2, restarts: 1 };
    const whole = await exported({ kind: "subsampled", nodes: 2, rows: 2000 }, { name: "pc" });
    const text = whole.files["data.csv"].split("\n").with(700, "NA,1").join("\n");
    const { files, report } = await exported({ kind: "csv", text }, method);
    assert.equal((await refit(files)).digest, report.digest);
    const applied = await applyModel(files["model.json"], { x1: [0, 1], x2: [0, 0] });
    const [before, after] = applied.columns["x2 next step"];
    assertClose(
      [after - before],
      [report.edges.find(({ from, to }) => from === "x1" && to === "x2").weight],
      1e-12,
    );
  });
});

test("the truth explains the data", async () => {
  for (const data of [
    { ...world, mixing: "linear" },
    { ...multiNode, rows: 100, sensorNoise: 0, observed: 3 },
    { kind: "overcomplete", rows: 100 },
  ]) {
    const { files } = await exported(data, { name: "pc" });
    const [, [, ...loadings]] = cells(files["true-mixing.csv"]);
    const mixed = cells(files["true-latents.csv"])
      .slice(1)
      .map((row) => row.reduce((sum, value, at) => sum + value * loadings[at], 0));
    assertClose(mixed, columns(files["data.csv"]).x1, 1e-9);
  }
  const { files } = await exported({ ...graph, rows: 20_000 }, { name: "direct-lingam" });
  const [found, truth] = ["weights.csv", "true-weights.csv"].map((name) =>
    cells(files[name])
      .slice(1)
      .flatMap((row) => row.slice(1)),
  );
  assertClose(found, truth, 0.03);
});

test("A → B keeps its direction in every format", async () => {
  const { files } = await exported(
    { kind: "equations", text: "B = A + uniform(-1, 1)\nA = laplace(0, 1)" },
    { name: "direct-lingam" },
  );
  assert.match(files["edges.csv"], /^from,to,kind,weight\nA,B,directed,(0\.9|1\.0)\d+\n$/);
  assert.equal(files["adjacency.csv"], "from (row) to (column),A,B\nA,0,1\nB,0,0\n");
  assert.equal(files["true-adjacency.csv"], files["adjacency.csv"]);
  assert.match(files["graph.dot"], /"A" -> "B" \[kind="directed", effect="/);
  assert.match(files["dagitty.txt"], /^dag \{\n"A"\n"B"\n"A" -> "B" \[beta="/);
});

test("names that look like formulas or code stay text, and reload as they were", async () => {
  const names = ['=HYPERLINK("x")', "'+$(touch y)`z`\\", "-a;@b"];
  const labels = ["@base", "__proto__"];
  const source = await exported(
    { ...graph, nodes: 3, edges: 2, rows: 200, interventions: 1 },
    { name: "pc" },
  );
  const quoted = [`"${names[0].replaceAll('"', '""')}"`, `'${names[1]}`, `"${names[2]}"`, "=env"];
  const rows = cells(source.files["data.csv"])
    .slice(1)
    .map((row) => row.with(3, labels[row[3]]));
  const data = {
    kind: "csv",
    text: [quoted, ...rows].join("\n"),
    environment: { column: 3, observational: labels[0] },
  };
  const interventions = { [labels[1]]: { targets: [names[1]] } };
  const { files, report } = await exported(data, { name: "order-flow", interventions });
  assert.deepEqual(report.variables, names);
  for (const name of ["data.csv", "edges.csv", "adjacency.csv"]) {
    assert.doesNotMatch(files[name], /(^|,)"?([=+@]|-\D)/m, name);
  }
  assert.deepEqual((await refit(files)).variables, names);
  assert.equal(JSON.parse(files["experiment.json"]).data.text, undefined);

  const folder = mkdtempSync(join(tmpdir(), "unmix-"));
  try {
    mkdirSync(join(folder, "node_modules"));
    symlinkSync(root, join(folder, "node_modules/unmix"), "junction");
    for (const name of ["repeat.mjs", "data.csv"]) writeFileSync(join(folder, name), files[name]);
    const printed = execFileSync(process.execPath, ["repeat.mjs"], { cwd: folder, encoding: "utf8" });
    assert.equal(printed, `${report.verdict} ${report.digest}\n`);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

describe("a saved model gives the fit's own numbers", () => {
  for (const [data, method, tolerance] of [
    [world, cauca, 0],
    [world, published, 0],
    [multiNode, { name: "umni" }, 1e-4],
    [{ ...multiNode, sensorNoise: 0 }, { name: "umni-paper" }, 1e-4],
    [graph, { name: "fastica" }, 1e-4],
  ]) {
    test(`${method.encoder ?? method.name}: the latents`, async () => {
      const { files, report } = await exported(data, method);
      const applied = await applyModel(files["model.json"], files["data.csv"]);
      assert.deepEqual([Object.keys(applied.columns), applied.notices], [Object.keys(report.latents), []]);
      for (const [name, values] of Object.entries(report.latents)) {
        assertClose(applied.columns[name], values, tolerance);
        assertClose(columns(files["latents.csv"])[name], values, 0);
      }
    });
  }

  test("order-flow: the log density, with columns in any order and rows kept in place", async () => {
    const ask = (session, files) => session.logDensity(Object.values(columns(files["data.csv"])));
    const { files, answer } = await exported(
      { ...graph, mechanisms: "location-scale" },
      { name: "order-flow" },
      ask,
    );
    const rows = Object.fromEntries(Object.entries(columns(files["data.csv"])).reverse());
    assertClose((await applyModel(files["model.json"], rows)).columns["log density"], answer, 0);

    rows.x1[1] = null;
    const { csv, notices } = await applyModelToCsv(files["model.json"], rows);
    assert.deepEqual([(await csv.text()).split("\n")[2], notices[0].code], [",,,,", "dropped-rows"]);
    await assert.rejects(applyModel(files["model.json"], { x1: [1] }), { code: "unknown-column" });
  });

  for (const method of [
    { name: "cause-effect" },
    { name: "carefl", epochs: 5 },
    { name: "realnvp", steps: 50 },
  ]) {
    test(`${method.name}: a counterfactual keeps its noise`, async () => {
      const observed = { x: 0.3, y: 0.7 };
      const ask = async (session) =>
        session.ask({ set: (await session.report()).direction.cause, to: -0.6, observed });
      const { files, report, answer } = await exported({ kind: "pair" }, method, ask);
      const { cause, effect } = report.direction;
      const rows = { [cause]: [observed[cause], -0.6], [effect]: [observed[effect], answer.counterfactual] };
      const [seen, imagined] = (await applyModel(files["model.json"], rows)).columns[`${effect} noise`];
      assertClose([seen], [imagined], 1e-3);
    });
  }

  test("linear graphs: residuals by the report's weights, and a Gaussian density", async () => {
    const { files, report } = await exported(graph, { name: "direct-lingam" });
    const [rows, { to }] = [columns(files["data.csv"]), report.edges[0]];
    const effect = (row) =>
      report.edges.reduce((sum, edge) => sum + (edge.to === to ? edge.weight * rows[edge.from][row] : 0), 0);
    const residuals = rows[to].map((value, row) => value - effect(row));
    assertClose((await applyModel(files["model.json"], rows)).columns[`${to} noise`], residuals, 1e-9);

    const gaussian = await exported(graph, { name: "ges" });
    const { "log density": density, ...noises } = (await applyModel(gaussian.files["model.json"], rows))
      .columns;
    const entropies = Object.values(noises).map(
      (noise) => 0.5 * Math.log(2 * Math.PI * Math.E * covariance(noise, noise)),
    );
    assertClose([-mean(density)], [4 * mean(entropies)], 1e-9);
  });
});

test("a damaged model is refused, or else runs", async () => {
  let state = 1;
  const below = (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
  const slots = (node) =>
    Object.entries(node).flatMap(([key, value]) => [
      [node, key],
      ...(value && typeof value === "object" && key !== "parameters" && key !== "corners"
        ? slots(value)
        : []),
    ]);
  for (const [data, method] of [
    [world, published],
    [graph, { name: "order-flow" }],
    [graph, { name: "ges" }],
    [{ kind: "pair" }, { name: "cause-effect" }],
  ]) {
    const { files } = await exported(data, method);
    const [model, rows] = [JSON.parse(files["model.json"]), files["data.csv"].split("\n", 4).join("\n")];
    const [all, codes] = [slots(model), new Set()];
    for (let trial = 0; trial < 250; trial++) {
      const [node, key] = all[below(all.length)];
      const before = node[key];
      node[key] = Array.isArray(before)
        ? before.slice(1 + below(3))
        : [0, 1, 2, 7, 4294967295, -1e308][below(6)];
      await applyModel(JSON.stringify(model), rows).catch((error) => codes.add(error.code ?? error));
      node[key] = before;
    }
    assert.deepEqual([...codes], ["invalid-model"]);
    await assert.rejects(applyModel(files["model.json"].slice(0, 200), rows), /cut short/);
    await assert.rejects(applyModel(JSON.stringify({ ...model, version: 3 }), rows), /version 3/);
    await assert.rejects(applyModel(files["report.json"], rows), /not a model/);
  }
});

test("what cannot be exported is refused by name", async () => {
  const session = await Session.start(presets["hidden-cause"]);
  await assert.rejects(session.exports(), { code: "unfinished" });
  while (!(await session.advance()).done);
  await assert.rejects(session.export("model.json"), {
    code: "nothing-to-apply",
    message: /^fci .* hidden causes/,
  });
  await assert.rejects(session.export("latents.csv"), { code: "unknown-export", message: /edges\.csv/ });
  await session.close();
  await assert.rejects(session.export("edges.csv"), { code: "closed" });
});

test("an order-flow model of version 1 gives the numbers that it gave when it was saved", async () => {
  const { model, csv, columns } = JSON.parse(
    readFileSync(join(root, "tests/fixtures/model-v1.json"), "utf8"),
  );
  const applied = await applyModel(JSON.stringify(model), csv);
  assert.deepEqual(
    applied.columns,
    Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, Float64Array.from(values)])),
  );
});
