// The lab "More sources than sensors", and its networks on WebGPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, presets } from "unmix";
import {
  assertFitsAndIsAccessible,
  dropFile,
  inAddress,
  launch,
  openPackage,
  reach,
  reachNew,
  startSuite,
  untilAddress,
  verdict,
} from "./harness.js";

const { server, pageTest } = await startSuite();
const PHONE = { viewport: { width: 380, height: 800 }, colorScheme: "dark" };
const choose = (page, label, option) =>
  page.getByLabel(label, { exact: true }).selectOption({ label: option });

pageTest(
  "a direction turns by pointer and keyboard, and the fit follows",
  link(presets.lfoica),
  async (page) => {
    const before = await reach(page, "done");
    await page.getByText(/On average a true one is/).waitFor();
    await assertFitsAndIsAccessible(page);

    const handle = page.getByRole("slider", { name: /Direction of source 1/ });
    const box = await page.locator("unmix-compass svg").first().boundingBox();
    await handle.hover();
    await page.mouse.down();
    await page.mouse.move(box.x + box.width / 2 + 100, box.y + box.height / 2, { steps: 3 });
    await page.mouse.up();
    await reachNew(page, before);
    await handle.press("ArrowUp");
    await untilAddress(page, ({ data }) => data.directions, [5, 55, 100, 145]);
    await reach(page, "done");
    assert.match(await page.locator("[data-outcome]").innerText(), /^Right/);
  },
);

pageTest(
  "rival graphs stand beside the truth, LiNGAM's and ours",
  link(presets["rival-graphs"]),
  async (page) => {
    await reach(page, "done");
    assert.match(await verdict(page), /so does 1 rival/);
    for (const title of ["The true graph", "DirectLiNGAM", "LFOICA", "Rival graph 1"])
      await page.getByRole("img", { name: new RegExp(`^${title}: 4 nodes and [1-9]`) }).waitFor();
    await assertFitsAndIsAccessible(page);
  },
  PHONE,
);

pageTest(
  "the factor slider moves the data and the method together",
  link(presets["lfoica-subsampled"]),
  async (page) => {
    const before = await reach(page, "done");
    await page.getByRole("slider", { name: "Factor" }).press("ArrowLeft");
    await reachNew(page, before);
    const { data, method } = await inAddress(page);
    assert.deepEqual([data.factor, method.factor], [2, 2]);
    assert.match(await page.getByRole("group", { name: "LFOICA" }).innerText(), /RMSE 0\.0/);
    await assertFitsAndIsAccessible(page);
  },
);

pageTest("every problem takes a table", link(presets["common-cause"]), async (page) => {
  let last = await reach(page, "done");
  await page
    .getByRole("img", {
      name: /The truth: 0.5. Regression: −0.2\d. DirectLiNGAM: .*\d. LFOICA allows: −[\d.]+ or 0\.[45]/,
    })
    .waitFor();
  await assertFitsAndIsAccessible(page);

  let state = 1;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const rows = Array.from({ length: 3000 }, () => {
    const dose = -Math.log(uniform());
    return `${dose},${1000 * (2 * dose + 3 * uniform())}`;
  });
  await dropFile(page, "trial.csv", `dose,<b>response</b>\n${rows.join("\n")}`);
  last = await reachNew(page, last);
  assert.match(await verdict(page), /^The effect of dose on <b>response<\/b> is (19|20)\d\d, with no hidden/);
  for (const [problem, sentence] of [
    ["Measurement error", /1 edge/],
    ["Subsampled series", /transition/],
    ["Overcomplete ICA", /^2 sources/],
  ]) {
    await choose(page, "Problem", problem);
    last = await reachNew(page, last);
    assert.match(await verdict(page), sentence);
    assert.equal((await inAddress(page)).data.name, "trial.csv");
  }
});

test("the networks' MMD, its gradient and their training agree between WebGPU and the CPU", async (context) => {
  const browser = await launch({ gpu: true });
  context.after(() => browser.close());
  const page = await openPackage(browser, server);
  for (const [task, count] of [
    ["overcomplete", { sources: 4 }],
    ["measurement-error", {}],
    ["subsampled", { factor: 2 }],
  ]) {
    // A batch of 70 leaves partial tiles on both back ends.
    const method = { name: "lfoica-mlp", task, ...count, start: "random", steps: 6, batch: 70, width: 4 };
    const train = (backend) =>
      page.evaluate(
        async (experiment) => {
          const session = await unmix.Session.start(experiment);
          while (!(await session.advance()).done);
          const [probe] = await session.probe();
          return { ...probe, losses: (await session.view()).curve, backend: session.status.backend.kind };
        },
        { version: 1, backend, data: { kind: task, rows: 300 }, method },
      );
    const [cpu, gpu] = [await train("cpu"), await train("gpu")];
    assert.equal(gpu.backend, "gpu");
    assert.ok(cpu.gradient.subarray(0, 8).some((slope) => Math.abs(slope) > 1e-3));
    for (const part of ["losses", "parameters", "gradient"]) {
      const gap = Math.max(...cpu[part].map((value, at) => Math.abs(value - gpu[part][at])));
      assert.ok(gap < 5e-3, `${task}: ${part} differ by ${gap}`);
    }
  }
});
