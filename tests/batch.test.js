// Many experiments across the workers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { batch, presets, run, Session } from "unmix";

const quick = (seed) => ({ ...presets["cause-effect"], seed });
const endless = { ...presets.realnvp, method: { name: "realnvp", steps: 20_000 } };

async function collect(results) {
  const all = [];
  for await (const result of results) all.push(result);
  return all.sort((one, other) => one.index - other.index);
}

test("each experiment gets the report or the refusal of a plain run", async () => {
  const experiments = [quick(1), { ...quick(2), version: 2 }, quick(3), undefined, quick(4)];
  const ended = new Set();
  const onView = ({ index, status, view }) => status.done && view.lab === "pair" && ended.add(index);
  const results = await collect(batch(experiments, { workers: 2, onView }));
  assert.deepEqual(
    results.map(({ error }) => error?.code),
    [undefined, "unsupported-version", undefined, "invalid-experiment", undefined],
  );
  for (const index of [0, 2, 4]) assert.deepEqual(results[index].report, await run(experiments[index]));
  assert.deepEqual([...ended].sort(), [0, 2, 4]);
  assert.deepEqual(await collect(batch([])), []);
  await assert.rejects(collect(batch(experiments, { workers: 0 })), { code: "out-of-range" });
});

test("a slow experiment holds up neither the others nor a plain run, and a signal stops it", async () => {
  const controller = new AbortController();
  const results = batch([endless, quick(1), quick(2)], { workers: 2, signal: controller.signal });
  assert.deepEqual([(await results.next()).value.index, (await results.next()).value.index], [1, 2]);
  assert.equal((await run(quick(3))).direction.cause, "x");
  const last = results.next();
  controller.abort();
  await assert.rejects(last, { name: "AbortError", code: "aborted" });
});

test("experiments are taken as workers come free, and leaving the loop takes no more", async () => {
  let taken = 0;
  function* seeds() {
    for (;;) yield quick(taken++);
  }
  for await (const { index } of batch(seeds(), { workers: 1 })) if (index === 2) break;
  assert.equal(taken, 3);
});

test("a result can hold the last view in place of the report, and a report can leave out its latents", async () => {
  const [{ report, view }] = await collect(batch([presets.umni], { want: "view" }));
  const [whole] = await collect(batch([presets.umni]));
  assert.equal(report, undefined);
  assert.deepEqual(view.stages.at(-1).edges, whole.report.edges);

  const session = await Session.start(presets.umni);
  while (!(await session.advance()).done);
  const { latents, ...rest } = whole.report;
  assert.deepEqual(latents, (await session.report()).latents);
  assert.deepEqual(await session.report({ latents: false }), rest);
  await session.close();
});
