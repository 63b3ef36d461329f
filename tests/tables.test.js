// Users' tables through the npm package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkTable, describeTable, link, readLink, run } from "unmix";
import { AWKWARD, study } from "./study.js";

const environment = { column: "env", observational: "control" };
const fit = (method, data = {}) =>
  run({ version: 1, data: { kind: "csv", text: study(), environment, ...data }, method });

test("awkward names and labels are kept throughout a report", async () => {
  const [first, second, third] = AWKWARD;
  const interventions = Object.fromEntries(AWKWARD.slice(0, 3).map((name) => [name, { targets: [name] }]));
  const design = { latents: [first, second, third], interventions };
  const cauca = await fit({ name: "cauca", ...design, effort: 0.02, restarts: 1 }, { select: [0, 1, 2] });
  assert.deepEqual(cauca.variables, [first, second, third]);
  for (const keyed of [
    cauca.latents,
    cauca.method.interventions,
    (await fit({ name: "umni" }, { select: [0, 1, 2] })).targets,
  ]) {
    assert.equal(Object.getPrototypeOf(keyed), Object.prototype);
    for (const name of [first, second, third]) assert.ok(Object.hasOwn(keyed, name), name);
  }
  const { variables, edges } = await fit({ name: "direct-lingam" });
  assert.deepEqual(variables, AWKWARD);
  assert.ok(edges.some(({ from, to }) => from === first && to === second));
});

test("a blob is read once for its preview, checks, link and runs", async () => {
  let readings = 0;
  class Counted extends Blob {
    arrayBuffer() {
      readings++;
      return super.arrayBuffer();
    }
  }
  const bytes = new Counted([study()]);
  const { hash, rows } = await describeTable(bytes);
  assert.deepEqual(await checkTable(bytes, { environment }), { rows, problems: [], notices: [] });
  const experiment = { version: 1, data: { kind: "csv", bytes, environment }, method: { name: "pc" } };
  assert.equal((await readLink(await link(experiment))).experiment.data.hash, hash);
  for (const _ of [1, 2]) assert.deepEqual(await run(experiment), await fit({ name: "pc" }));
  assert.equal(readings, 1);
  assert.equal((await describeTable(new Blob(["a,b\n1,2"]))).rows, 1);
});

test("a link holds a table only when asked to", async () => {
  const experiment = {
    version: 1,
    data: { kind: "csv", text: study(200), environment },
    method: { name: "pc" },
  };
  const opened = async (options) => run((await readLink(await link(experiment, options))).experiment);
  await assert.rejects(opened({}), { code: "table-needed" });
  assert.deepEqual(await opened({ includeTable: true }), await run(experiment));
});

test("columns past the limit are refused before any cell is touched", async () => {
  const untouchable = Object.defineProperty(new Array(40_000_000), 0, {
    get: () => assert.fail("A cell was read."),
  });
  const data = { kind: "table", columns: { x: untouchable, y: untouchable } };
  await assert.rejects(run({ version: 1, data, method: { name: "pc" } }), {
    code: "oversized-table",
    message: /60 million cells/,
  });
});
