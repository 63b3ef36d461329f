// Sweeps through the package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, presets, readLink, run, sweep, sweepCsv, sweepSummary } from "unmix";
import { study } from "./study.js";

const graph = { version: 1, seed: 7, data: { kind: "graph", nodes: 4 }, method: { name: "pc" } };
const axis = (setting, ...values) => ({ setting, values });
const plan = { vary: [axis("data.rows", 40, 400), axis("method.name", "pc", "ges")], seeds: 3 };
const untimed = (rows) => rows.map(({ seconds, ...row }) => row);

test("each row is the run that its number names, whatever the workers", async () => {
  const { rows, summary } = await sweep(graph, { ...plan, workers: 2 });
  const alone = await run({ ...graph, seed: 9, data: { ...graph.data, rows: 40 }, method: { name: "ges" } });
  const { seed, digest, outcome, measures } = rows[9];
  assert.deepEqual([seed, digest, outcome], [9, alone.digest, alone.score.outcome]);
  assert.equal(measures.shd, alone.score.graph.shd);

  const [low, middle, high] = [1, 5, 9].map((at) => rows[at].measures.shd).sort((a, b) => a - b);
  const { labels, measures: spreads } = summary.cells[1];
  assert.deepEqual(labels, ["40", "ges"]);
  assert.deepEqual([spreads.shd.mean, spreads.shd.median], [(low + middle + high) / 3, middle]);

  const single = await sweep(graph, { ...plan, workers: 1 });
  assert.deepEqual([untimed(single.rows), single.summary], [untimed(rows), summary]);
  assert.deepEqual(await sweepSummary(plan, [...rows.toReversed(), rows[0]]), summary);
  const csv = await sweepCsv(plan, rows);
  assert.equal(await sweepCsv(plan, single.rows.toReversed()), csv);
  assert.match(csv, /^run,data.rows,method.name,seed,outcome,shd,.*\n0,40,pc,7,/);
  assert.match(await sweepCsv(plan, rows, { time: true }), /,seconds,digest,/);
});

test("every kind of method gives its measures", async () => {
  const small = (name, data, method) => ({
    ...presets[name],
    data: { ...presets[name].data, ...data },
    method: { ...presets[name].method, ...method },
  });
  for (const [experiment, first, other] of [
    [small("cause-effect", { rows: 100 }), "right", "guessRight"],
    [small("cauca", { rows: 200 }, { effort: 0.05, restarts: 1 }), "mcc", "likelihoodGap"],
    [small("umni", { rows: 2000 }), "mcc", "failed"],
    [small("lfoica", { rows: 300 }, { restarts: 1 }), "angle", "misfit"],
  ]) {
    const { rows, summary } = await sweep(experiment, { seeds: 1 });
    assert.equal(summary.measures[0].id, first);
    assert.ok(other in rows[0].measures, other);
    assert.equal(rows[0].digest, (await run(experiment)).digest);
  }
});

test("a refused run is a counted row, and labels stay text in the CSV", async () => {
  const methods = {
    ...axis("method", { name: "cause-effect" }, { name: "ges" }),
    labels: ["=pair()", "a,b"],
  };
  const { rows, summary } = await sweep(graph, { vary: [methods], seeds: 2 });
  assert.deepEqual([summary.done, summary.refused, summary.cells[0].measures], [4, 2, {}]);
  assert.deepEqual([rows[2].seed, rows[2].error.message], [8, summary.cells[0].refusal]);
  assert.match(await sweepCsv({ vary: [methods], seeds: 2 }, rows), /\n0,'=pair\(\),7,.*\n1,"a,b",7,/);
});

test("a table is swept without a truth, from a file or from columns", async () => {
  const wave = (pace) => Array.from({ length: 200 }, (_, row) => Math.sin(pace * row * row));
  const tables = [
    { kind: "csv", text: study(400), select: [0, 2, 3] },
    { kind: "table", columns: { b: wave(1), a: wave(2), 0: wave(3) } },
  ];
  for (const data of tables) {
    const { rows } = await sweep({ ...graph, data }, { vary: [axis("method.alpha", null, 0.9)], seeds: 1 });
    const { digest, edges } = await run({ ...graph, data, method: { name: "pc", alpha: 0.9 } });
    assert.deepEqual([rows[1].digest, rows[1].measures], [digest, { decided: 1, edges: edges.length }]);
  }
  // The page names a table by its hash, and may hold it against a generator.
  const { data: named } = (await readLink(await link({ ...graph, data: tables[0] }))).experiment;
  const vary = [axis("data", named, graph.data)];
  const { rows } = await sweep({ ...graph, data: { ...named, text: study(400) } }, { vary, seeds: 1 });
  assert.deepEqual(
    rows.map(({ measures }) => ["edges" in measures, "shd" in measures]),
    [
      [true, false],
      [true, true],
    ],
  );
});

test("settings can change together, and a new method is still told the problem", async () => {
  const soft = { "data.interventions": "soft", "method.interventions": "soft" };
  const base = { ...presets.umni, data: { ...presets.umni.data, rows: 2000 } };
  const together = await sweep(base, {
    vary: [{ values: [soft] }, axis("method.name", "umni-paper")],
    seeds: 1,
  });
  const told = {
    ...base,
    data: { ...base.data, interventions: "soft" },
    method: { name: "umni", interventions: "soft" },
  };
  const kept = await sweep(told, { vary: [axis("method.name", "umni-paper")], seeds: 1 });
  const { digest } = await run({ ...told, method: { ...told.method, name: "umni-paper" } });
  assert.deepEqual([together.rows[0].digest, kept.rows[0].digest], [digest, digest]);
});

test("a bad sweep is refused before any run, here and in a link", async () => {
  const many = Array.from({ length: 40 }, (_, at) => 100 + at);
  for (const [bad, message] of [
    [{ vary: [axis("data.rowz", 1)] }, /data.rowz = 1.*expected one of.*`rows`/],
    [{ vary: [axis("rows", 100)] }, /Try data.rows/],
    [{ vary: [axis("method.knowlege.tiers", [])] }, /no "knowlege" among name, alpha, knowledge/],
    [{ vary: [axis("seed", 1, 2)] }, /number of seeds/],
    [{ vary: [axis("data.rows", 100, 5)] }, /data.rows = 5: Set rows between/],
    [{ vary: [axis("data.rows", 100, 100)] }, /data.rows has 100 twice/],
    [{ vary: [axis("data.rows", 100), axis("data.rows", 200)] }, /data.rows is varied twice/],
    [{ vary: [axis("data.rows")] }, /data.rows has no values/],
    [{ vary: [{ values: [1] }] }, /needs a setting/],
    [{ vary: [axis("data", { kind: "csv", text: "a,b" })] }, /table of its own/],
    [{ vary: [axis("data.rows", ...many), axis("data.edges", ...many)] }, /combinations.*1600/],
    [{ seeds: 100_001 }, /seeds between 1 and 100000/],
    [{ measure: "auc" }, /must be one of mcc/],
    [{ seed: 3 }, /unknown field `seed`/],
  ]) {
    const isIt = (error) => typeof error.code === "string" && (assert.match(error.message, message) ?? true);
    await assert.rejects(sweep(graph, { ...bad, onProgress: assert.fail }), isIt);
    await assert.rejects(link(graph, { sweep: bad }), isIt);
  }
});

test("a link holds a sweep, and a long one can be stopped", async () => {
  const wanted = { ...plan, seeds: 25_000, measure: "recall" };
  const { experiment, options } = await readLink(await link(graph, { sweep: wanted }));
  assert.deepEqual(options.sweep, wanted);
  const controller = new AbortController();
  const onProgress = ({ rows }) => rows.length > 0 && controller.abort();
  await assert.rejects(sweep(experiment, { ...options.sweep, signal: controller.signal, onProgress }), {
    code: "aborted",
  });
});
