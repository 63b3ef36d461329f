// The course's answers say what happens when a reader changes a control. tests/browser/site.test.js has its embeds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { presets, run } from "unmix";

function vary(name, data, method = presets[name].method) {
  return run({ ...presets[name], data: { ...presets[name].data, ...data }, method });
}
const outcome = async (...change) => (await vary(...change)).score.outcome;

test("lesson 1: the verdict holds down to 50 rows, and no rows help a linear Gaussian pair", async () => {
  for (const rows of [500, 300, 200, 100, 50]) assert.equal(await outcome("cause-effect", { rows }), "right");
  assert.equal(await outcome("cause-effect", { rows: 25 }), "undecided");
  for (const rows of [1000, 4000]) {
    const { direction, evidence } = await vary("linear-gaussian", { rows });
    assert.ok(!direction.decided && Math.abs(evidence.models[0].loss - evidence.models[1].loss) < 0.005);
  }
});

test("lesson 2: LiNGAM needs the noise's shape, and survives paths that cancel", async () => {
  assert.equal(await outcome("collider", {}, { name: "direct-lingam" }), "undecided");
  for (const name of ["pc", "ges"]) {
    const { edges, notices } = await vary("cancelling-paths", {}, { name });
    assert.deepEqual(edges.map(({ from, to }) => `${from} ${to}`).sort(), [
      "clots pregnancy",
      "pill pregnancy",
    ]);
    assert.deepEqual(notices, []);
  }
  assert.equal(await outcome("cancelling-paths", {}, { name: "direct-lingam" }), "right");
});

test("lesson 3: few rows or Gaussian sources leave the directions about 20° off", async () => {
  assert.equal(Math.round((await vary("lfoica")).score.sources.angle), 1);
  for (const { score } of [await vary("lfoica", { rows: 100 }), await vary("gaussian-sources")])
    assert.ok(score.outcome === "undecided" && Math.abs(score.sources.angle - 20) < 3);
});

test("lesson 4: a linear encoder fails, and says so", async () => {
  const { score, verdict } = await vary("cauca", {}, { ...presets.cauca.method, encoder: "linear" });
  assert.ok(score.recovery.mcc < 0.8);
  assert.match(verdict, /does not fit/);
});

test("lesson 5: the default copes with few rows, and many do not make up for the targets", async () => {
  assert.deepEqual(presets.umni.data.targets.map(String), ["z1,z2", "z1", "z1,z3,z4", "z2,z3"]);
  assert.equal(await outcome("umni", { rows: 500 }), "right");
  const paper = await vary("umni", { rows: 500 }, { name: "umni-paper", interventions: "hard" });
  assert.match(paper.verdict, /search failed/);
  assert.equal(await outcome("umni-not-diverse", { rows: 100_000 }), "undecided");
});
