// Resamples, other seeds, checks of assumptions and background knowledge.
import assert from "node:assert/strict";
import { test } from "node:test";
import { presets, run, stability } from "unmix";

const edge = (from, to) => ({ from, to });
const graph = (name, settings, seed = 1) => ({
  version: 1,
  seed,
  data: { kind: "graph", nodes: 5, edges: 5, ...settings },
  method: { name },
});
const table = (name, columns, options) => ({
  version: 1,
  data: { kind: "table", columns },
  method: { name, ...options },
});
const tally = async (experiment, options) =>
  (await stability(experiment, { workers: 2, ...options })).stability;
const doubts = ({ checks }) => checks.filter(({ doubt }) => doubt).map(({ kind }) => kind);

/** Columns from a function of a seeded uniform noise on (−1, 1), called once per row. */
function columnsOf(rows, makeRow) {
  let state = 12345;
  const noise = () => {
    state = (state * 48271) % 2147483647;
    return state / 2 ** 30 - 1;
  };
  const all = Array.from({ length: rows }, (_, at) => makeRow(noise, at));
  return Object.fromEntries(Object.keys(all[0]).map((name) => [name, all.map((row) => row[name])]));
}

const chain = (rows) =>
  columnsOf(rows, (noise) => {
    const a = noise();
    const b = a + noise();
    return { a, b, c: b + noise() };
  });

test("counts add up, fill in one by one, and do not depend on the number of workers", async () => {
  const experiment = graph("ges", { nodes: 8, edges: 12, rows: 150 });
  const seen = [];
  const { report, stability: first } = await stability(experiment, {
    workers: 3,
    onProgress: ({ done }) => seen.push(done),
  });
  assert.deepEqual(seen, [...Array(51).keys()].slice(1));
  assert.deepEqual(await tally(experiment, { workers: 1 }), first);
  assert.deepEqual(report, await run(experiment));
  assert.equal(first.edges.filter(({ reported }) => reported).length, report.edges.length);
  for (const { same, reversed, undirected, other, absent, kind, sentence } of first.edges) {
    assert.equal(same + reversed + undirected + other + absent, 50);
    assert.ok(
      sentence.startsWith(`${kind === "directed" ? "direct" : "undirected"} edge in ${same} of 50 resamples`),
    );
  }
  for (const field of ["reversed", "undirected", "other", "absent"]) {
    assert.ok(
      first.edges.some((counts) => counts[field] > 0),
      field,
    );
  }
});

test("a path is not a direct edge, and a file gives the counts of its columns", async () => {
  const columns = chain(1000);
  const found = await tally(table("direct-lingam", columns), { repeats: 10 });
  assert.deepEqual(
    found.edges
      .filter(({ same }) => same > 5)
      .map(({ label, sentence }) => `${label}: ${sentence}`)
      .sort(),
    ["a → b: direct edge in 10 of 10 resamples", "b → c: direct edge in 10 of 10 resamples"],
  );
  const text = ["a,b,c", ...columns.a.map((a, at) => [a, columns.b[at], columns.c[at]])].join("\n");
  const file = { ...table("direct-lingam"), data: { kind: "csv", text } };
  assert.deepEqual(await tally(file, { repeats: 10 }), found);
});

test("a pair's direction is counted, with undecided and refused resamples apart", async () => {
  const sentence = async (experiment) => (await tally(experiment, { repeats: 6 })).edges[0].sentence;
  assert.equal(await sentence(presets["cause-effect"]), "this direction in 6 of 6 resamples");
  assert.equal(
    await sentence(presets["linear-gaussian"]),
    "this direction in 0 of 6 resamples; undecided in 6",
  );
  const { refused, summary, edges } = await tally(table("ges", chain(16)), { repeats: 4 });
  assert.equal(refused, 4);
  assert.match(summary, /refused 4 of the refits/);
  assert.match(edges[0].sentence, /in 0 of 4 resamples; refused in 4$/);
});

test("latents agree where they are identified, and not where they are not", async () => {
  const agreed = async (experiment) =>
    (await tally(experiment, { repeats: 4 })).latents.map(({ same }) => same);
  assert.deepEqual(await agreed(graph("fastica", { noise: "uniform", rows: 2000 })), [4, 4, 4, 4, 4]);
  assert.ok((await agreed(graph("fastica", { noise: "gaussian" }))).some((same) => same < 4));
  assert.deepEqual(await agreed(presets.lfoica), [4, 4, 4, 4]);

  const { vary, scheme, latents, edges } = await tally(presets.umni, { repeats: 2 });
  assert.equal(vary, "rows");
  assert.match(scheme, /other seeds would only repeat/);
  assert.ok(edges.length > 0 && [...latents, ...edges].every(({ same }) => same === 2));
  assert.ok(latents.every(({ similarities }) => similarities.every((value) => value > 0.99 && value < 1)));
});

test("a series is resampled in blocks, and its edges are judged by their signs", async () => {
  const { vary, refused, edges } = await tally(
    { ...presets["lfoica-subsampled"], data: { kind: "subsampled", nodes: 3, factor: 3, rows: 400 } },
    { repeats: 4 },
  );
  assert.deepEqual([vary, refused], ["blocks", 0]);
  assert.ok(edges.some(({ same }) => same === 4) && edges.some(({ other }) => other > 0));
  assert.ok(edges.every(({ reversed, label }) => reversed === 0 && /\([+−]\)$/.test(label)));
});

test("bad options are refused, and a signal stops the refits", async () => {
  for (const [experiment, options, code] of [
    [graph("pc"), { vary: "seed" }, "invalid-experiment"],
    [presets["lfoica-subsampled"], { vary: "rows" }, "invalid-experiment"],
    [graph("pc"), { repeat: 5 }, "invalid-experiment"],
    [graph("pc"), { repeats: 1e6 }, "out-of-range"],
    [graph("pc"), { workers: 0 }, "out-of-range"],
  ]) {
    await assert.rejects(stability(experiment, options), { code });
  }
  const controller = new AbortController();
  let calls = 0;
  const onProgress = () => ++calls === 2 && controller.abort();
  await assert.rejects(tally(graph("pc"), { signal: controller.signal, onProgress }), { code: "aborted" });
  assert.equal(calls, 2);
});

test("each broken assumption is named, with a notice", async () => {
  let level = 0;
  const drift = (shock) => {
    level = 0.7 * level + shock;
    return level;
  };
  const cases = [
    ["pc", "linear", /a and b/, (noise, a) => ({ a, b: 3 * a * a + noise() })],
    ["fci", "linear", /a and b/, (noise, a) => ({ a, b: Math.exp(3 * a) + noise() })],
    ["ges", "light-tails", /^b has/, (noise, a, at) => ({ a, b: at === 777 ? 60 : a + noise() })],
    ["pc", "independent-rows", /of b /, (noise, a) => ({ a, b: drift(noise()) })],
    [
      "direct-lingam",
      "independent-noise",
      /hidden/,
      (noise, h) => ({ a: h ** 3 + noise() ** 3, b: h ** 3 + noise() ** 3 }),
    ],
    [
      "notears-mlp",
      "independent-noise",
      /in b .* on a/,
      (noise, a) => ({ a, b: 4 * a * a + (1.1 + a) * noise() }),
      { knowledge: { required: [edge("a", "b")] } },
    ],
    [
      "order-flow",
      "independent-noise",
      /a and b|b and a/,
      (_, h, at) => ({ a: Math.cos(1e3 * h), b: Math.sin(1e3 * h + (at % 2) / 9) }),
      { knowledge: { forbidden: [edge("a", "b"), edge("b", "a")] } },
    ],
    [
      "fastica",
      "independent-noise",
      /sources/,
      (_, turn) => ({ a: Math.cos(9 * turn), b: Math.sin(9 * turn) }),
    ],
  ];
  for (const [name, kind, words, makeRow, options] of cases) {
    const report = await run(
      table(
        name,
        columnsOf(1000, (noise, at) => makeRow(noise, noise(), at)),
        options,
      ),
    );
    const { doubt } = report.checks.find((check) => check.kind === kind);
    assert.match(doubt ?? "", words, `${name}, ${kind}`);
    assert.ok(report.notices.some(({ code, message }) => code === "misfit" && message === doubt));
  }
  assert.ok(doubts(await run(graph("direct-lingam", { noise: "gaussian" }))).includes("non-gaussian-noise"));
});

test("data that meet the assumptions seldom raise a doubt", async () => {
  for (const [name, noise] of [
    ["ges", "gaussian"],
    ["fci", "mixed"],
    ["direct-lingam", "exponential"],
    ["fastica", "laplace"],
  ]) {
    let doubted = 0;
    for (let seed = 0; seed < 30; seed++) doubted += doubts(await run(graph(name, { noise }, seed))).length;
    assert.ok(doubted <= 2, `${name}: ${doubted}`);
  }
});

test("knowledge holds in every resample, and each graph method refuses a contradiction", async () => {
  const columns = chain(200);
  const knowledge = { required: [edge("c", "a")], forbidden: [edge("a", "b")] };
  const { edges } = await tally(table("ges", columns, { knowledge }), { repeats: 6 });
  assert.equal(edges.find(({ label }) => label === "c → a").same, 6);
  assert.ok(!edges.some(({ label }) => label === "a → b"));

  const methods = "pc sgs fci ges direct-lingam ica-lingam order-flow gran-dag notears-mlp".split(" ");
  for (const [knowledge, code] of [
    [{ required: [edge("a", "b")], forbidden: [edge("a", "b")] }, "contradictory-knowledge"],
    [{ required: [edge("a", "b"), edge("b", "c")], tiers: [["c"], ["a"]] }, "contradictory-knowledge"],
    [{ tiers: [["a"], ["a", "b"]] }, "contradictory-knowledge"],
    [{ required: [edge("a", "b"), edge("b", "a")] }, "cyclic-graph"],
    [{ forbidden: [edge("a", "z")] }, "invalid-graph"],
  ]) {
    for (const name of methods)
      await assert.rejects(run(table(name, columns, { knowledge })), { code }, name);
  }
});
