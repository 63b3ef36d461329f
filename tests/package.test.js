// The npm package in Node, as a program would use it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { link, presets, readLink, run, Session } from "unmix";

const x = Float64Array.from({ length: 300 }, (_, row) => 2 * Math.sin(row * 1.7));
const y = x.map((value, row) => value ** 2 + 0.4 * Math.sin(row * row));
const restarting = { ...presets.cauca, method: { name: "cauca", restarts: 3, effort: 0.1 } };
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

test("the report does not depend on the number of workers", async () => {
  const alone = await run(restarting, { workers: 1 });
  for (const workers of [2, 3]) assert.deepEqual(await run(restarting, { workers }), alone);

  const session = await Session.start(restarting, { workers: 8 });
  assert.equal(session.workers, 3);
  while (!(await session.advance()).done) await session.view();
  assert.equal((await session.report()).digest, alone.digest);
  await session.close();
});

test("a method with one part gets one worker, and a bad count is refused", async () => {
  const session = await Session.start(presets.carefl, { workers: 4 });
  assert.equal(session.workers, 1);
  await session.close();
  await assert.rejects(run(presets.carefl, { workers: 0 }), { code: "out-of-range" });
});

test("workers let the process end after a run is finished, stopped or left paused", () => {
  const script = `
    import { run, Session } from "unmix";
    const quick = ${JSON.stringify(restarting)};
    const long = { ...quick, method: { ...quick.method, encoder: "published", effort: 20 } };
    const stopped = await run(long, { workers: 2, signal: AbortSignal.timeout(300) }).catch(({ code }) => code);
    await (await Session.start(long, { workers: 2 })).advance();
    console.log(stopped, (await run(quick, { workers: 2 })).method.name);`;
  const options = { cwd: new URL("..", import.meta.url), encoding: "utf8", timeout: 30_000 };
  assert.equal(
    execFileSync(process.execPath, ["--input-type=module", "--eval", script], options),
    "aborted cauca\n",
  );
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
    [{ ...carefl, data: { kind: "csv", bytes: new Uint8Array(600 << 20) } }, "oversized-table"],
    [{ ...carefl, data: { kind: "table", columns: { x, y: [1] } } }, "invalid-table"],
    [{ ...carefl, data: { kind: "table", columns: { x: ["1"] } } }, "not-a-number"],
  ]) {
    await assert.rejects(run(experiment), (error) => error instanceof Error && error.code === code, code);
  }
  assert.equal((await run(carefl)).direction.cause, "x");
});

test("a fitted unmixing and its inverse apply to new rows", async () => {
  const session = await Session.start({
    ...presets.cauca,
    method: { name: "cauca", effort: 0.05, restarts: 1 },
  });
  while (!(await session.advance({ milliseconds: 100 })).done);
  const rows = [
    [0.3, -1],
    [0.5, 1.2],
  ];
  const back = await session.mix(await session.unmix(rows));
  assert.ok(back.every((column, at) => column.every((value, row) => Math.abs(value - rows[at][row]) < 1e-3)));
  await assert.rejects(session.unmix([[1]]), { code: "invalid-query" });
  await session.close();
});

test("a session of order-flow gives samples, densities and answers", async () => {
  const data = { kind: "table", columns: { x, y } };
  const session = await Session.start({ version: 1, data, method: { name: "order-flow" } });
  await assert.rejects(session.sample(), { code: "invalid-query" });
  while (!(await session.advance()).done);
  const [held, drawn] = await session.sample({ rows: 50, set: { x: 1.5 } });
  assert.ok(held.length === 50 && drawn.every((value) => Math.abs(value - 2.25) < 1));
  const [likely, unlikely] = await session.logDensity([
    [1, 1],
    [1, 3],
  ]);
  assert.ok(likely > unlikely + 5);
  const { responses } = await session.ask({ set: "x", to: 1, observed: { x: 0, y: 0.2 } });
  assert.ok(Math.abs(responses[0].counterfactual - 1.2) < 0.2);
  await assert.rejects(session.sample({ set: { z: 0 } }), { code: "invalid-query" });
  await assert.rejects(session.sample({ rows: 1e9 }), { code: "out-of-range" });
  await session.close();
});
