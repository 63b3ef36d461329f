// The page under many runs, many rows and extreme settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, presets } from "unmix";
import { drawn, goFullSpeed, holdings, openGauged, settle, timeVerdict, wasmBytes } from "../../scripts/gauges.js";
import { openPage, reach, startSuite } from "./harness.js";

const { server, browser } = await startSuite();

/** A quick experiment in each lab. */
const LABS = {
  pair: presets["cause-effect"],
  components: presets["cauca-linear"],
  interventions: presets.umni,
  sources: presets.lfoica,
  graph: presets["order-flow"],
};
const QUICK_STACKS = { ...presets.realnvp, method: { name: "realnvp", steps: 20 } };
const withRows = (experiment, rows) => ({ ...experiment, data: { ...experiment.data, rows } });

function gaugedTest(name, check) {
  test(name, async () => {
    const page = await openGauged(await openPage(browser, "about:blank"), server.site);
    try {
      await goFullSpeed(page);
      await reach(page, "done");
      await check(page);
      assert.deepEqual(page.errors, []);
    } finally {
      await page.close();
    }
  });
}

gaugedTest("a hundred runs in one tab leave its memory as it was", async (page) => {
  const experiments = [LABS.pair, withRows(LABS.sources, 500), presets.collider, presets.collider];
  /** Every run has its own seed, and most change the lab. The last always has the same figures. */
  async function memoryAfter(runs, firstSeed) {
    for (let run = runs - 1; run >= 0; run--) {
      const experiment = { ...experiments[run % experiments.length], seed: run && firstSeed + run };
      await timeVerdict(page, "open", await link(experiment));
    }
    await settle(page);
    return { ...(await holdings(page)), wasmBytes: Math.max(...(await wasmBytes(page))) };
  }
  const [before, after] = [await memoryAfter(20, 100), await memoryAfter(100, 200)];
  console.log(before, after);
  const slack = { heapBytes: 1.5e6, nodes: 300, listeners: 30, wasmBytes: 3e5 };
  for (const [name, most] of Object.entries(slack)) {
    assert.ok(before[name] > 0 && after[name] - before[name] < most, `${name}: ${before[name]}, then ${after[name]}`);
  }
});

gaugedTest("every lab draws 100,000 rows with a bounded number of elements and points", async (page) => {
  for (const [lab, experiment] of Object.entries(LABS)) {
    await timeVerdict(page, "open", await link(withRows(experiment, 100_000)));
    await settle(page);
    const { elements, points } = await drawn(page);
    console.log(lab, elements, points);
    assert.ok(elements < 3000 && points < 15_000, `${lab}: ${elements} elements and ${points} points`);
  }
});

/** A setting starts a new run, of which one step is enough here. */
async function slide(input, end) {
  const [lab, isSetting] = [input.getRootNode().host, input.closest(".settings")];
  input.value = input[end] || "0";
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  if (isSetting) await lab.step();
}

gaugedTest("both ends of every slider give a picture or a coded message", async (page) => {
  const lab = page.locator("unmix-lab");
  const tried = new Set();
  async function trySliders(name, within, restore) {
    const sliders = page.locator(`${within} input[type=range]`);
    const offered = await sliders.evaluateAll((all) => all.map(({ ariaLabel, max }) => [ariaLabel, max]));
    const heading = await lab.evaluate(({ heading }) => heading);
    for (const [at, [label, max]] of offered.entries()) {
      if (tried.size === tried.add(`${heading} ${label} ${max}`).size) continue;
      for (const end of ["min", "max"]) {
        await sliders.nth(at).evaluate(slide, end);
        await settle(page);
        const messages = await page.getByRole("alert").allInnerTexts();
        if (messages.length) console.log(name, label, end, messages);
        const faults = [...page.errors, ...messages.filter((text) => text.includes("hit a bug"))];
        assert.deepEqual(faults, [], `${name}: ${label} at its ${end}`);
        assert.ok(messages.length > 0 || (await page.locator(".panels svg").count()) > 0);
        await restore?.();
      }
    }
  }

  for (const [name, experiment] of Object.entries({ ...LABS, stacks: QUICK_STACKS })) {
    await timeVerdict(page, "open", await link(experiment));
    await settle(page);
    await trySliders(name, ".panels");
  }
  const kinds = new Set();
  for (const [name, experiment] of Object.entries(presets)) {
    if (kinds.size === kinds.add(`${experiment.method.name} ${experiment.data.kind}`).size) continue;
    const restore = () => lab.evaluate((one, experiment) => one.load(experiment, { autorun: false }), experiment);
    await restore();
    await trySliders(name, ".settings", restore);
  }
  console.log(tried);
  assert.ok(tried.size > 30, `Only ${tried.size} sliders were found.`);
});
