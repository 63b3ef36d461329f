// The npm package in Node, as a program would use it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, presets, readLink, run, Session } from "unmix";

const x = Float64Array.from({ length: 300 }, (_, row) => 2 * Math.sin(row * 1.7));
const y = x.map((value, row) => value ** 2 + 0.4 * Math.sin(row * row));
const fit = (data) => run({ version: 1, data, method: { name: "cause-effect" } });

test("columns, text and bytes give one report", async () => {
  const text = `x,y\n${Array.from(x, (value, row) => `${value},${y[row]}`).join("\n")}`;
  const report = await fit({ kind: "table", columns: { x, y } });
  assert.deepEqual(report.direction, { cause: "x", effect: "y", decided: true });
  assert.deepEqual(await fit({ kind: "table", columns: { x: [...x], y: [...y] } }), report);
  assert.deepEqual(await fit({ kind: "csv", text }), report);
  assert.deepEqual(await fit({ kind: "csv", bytes: Buffer.from(text) }), report);
});

test("any name can be a column's", async () => {
  const columns = Object.fromEntries([
    ["__proto__", x],
    ["<b>", y],
  ]);
  assert.deepEqual((await fit({ kind: "table", columns })).variables, ["__proto__", "<b>"]);
});

test("a link gives back the experiment with its defaults pinned", async () => {
  const { experiment, options } = await readLink(await link(presets.carefl, { embed: true }));
  assert.equal(experiment.method.epochs, 200);
  assert.deepEqual(options, { embed: true, autorun: true });
  const report = await run(experiment);
  assert.deepEqual(report, await run(presets.carefl));
  assert.ok(report.answers[0].quantiles instanceof Float64Array);
});

test("stepping by hand gives the digest of a plain run", async () => {
  const session = await Session.start(presets.carefl);
  while (!(await session.advance()).done) await session.view();
  assert.equal((await session.report()).digest, (await run(presets.carefl)).digest);
  await session.close();
  await assert.rejects(session.view(), { code: "closed" });
});

test("a run reports progress, and stops when told to", async () => {
  const controller = new AbortController();
  const seen = [];
  const onProgress = (status) => seen.push(status) === 2 && controller.abort();
  const long = { ...presets.realnvp, method: { name: "realnvp", steps: 20_000 } };
  await assert.rejects(run(long, { signal: controller.signal, onProgress }), {
    name: "AbortError",
    code: "aborted",
  });
  assert.equal(seen.length, 2);
  assert.ok(seen[0].step < seen[1].step && seen[1].step < seen[1].total);
});

test("every refusal has a code, and leaves the package working", async () => {
  const circular = {};
  circular.self = circular;
  const { carefl } = presets;
  for (const [experiment, code] of [
    [undefined, "invalid-experiment"],
    [circular, "invalid-experiment"],
    [{ ...carefl, version: 2 }, "unsupported-version"],
    [{ ...carefl, seed: -1 }, "invalid-experiment"],
    [{ ...carefl, backend: "gpu" }, "no-gpu"],
    [{ ...carefl, queries: [{ set: "z", to: 1 }] }, "invalid-query"],
    [{ ...carefl, method: { name: "carefl", learningRate: 10 } }, "diverged"],
    [{ ...carefl, data: { kind: "csv", text: 7 } }, "invalid-experiment"],
    [{ ...carefl, data: { kind: "csv", bytes: new Uint8Array(200 << 20) } }, "oversized-table"],
    [{ ...carefl, data: { kind: "table", columns: { x, y: [1] } } }, "invalid-table"],
    [{ ...carefl, data: { kind: "table", columns: { x: ["1"] } } }, "not-a-number"],
  ]) {
    await assert.rejects(run(experiment), (error) => error instanceof Error && error.code === code, code);
  }
  assert.equal((await run(carefl)).direction.cause, "x");
});
