// The page under many runs, many rows and extreme settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, presets } from "unmix";
import {
  drawn,
  goFullSpeed,
  holdings,
  openGauged,
  settle,
  timeVerdict,
  wasmBytes,
} from "../../scripts/gauges.js";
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
      // Figures are still made and laid out, but painting them would double the time.
      await page.addStyleTag({ content: "unmix-lab { opacity: 0 }" });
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
  const tour = [LABS.pair, withRows(LABS.sources, 500), withRows(LABS.interventions, 500), QUICK_STACKS];
  /** Each round of 25 runs passes through four labs, and ends on the same figures. */
  async function memoryAfter(...firstSeeds) {
    for (const firstSeed of firstSeeds) {
      for (let run = 0; run < 24; run++) {
        await timeVerdict(
          page,
          "open",
          await link({ ...(tour[run] ?? presets.collider), seed: firstSeed + run }),
        );
      }
      await timeVerdict(page, "openPreset", "collider");
    }
    await settle(page);
    return { ...(await holdings(page)), wasmBytes: Math.max(...(await wasmBytes(page))) };
  }
  const [before, after] = [await memoryAfter(100), await memoryAfter(200, 300, 400, 500)];
  const slack = { heapBytes: 2e6, nodes: 300, listeners: 30, wasmBytes: 1e6 };
  for (const [name, most] of Object.entries(slack)) {
    assert.ok(
      before[name] > 0 && after[name] - before[name] < most,
      `${name}: ${before[name]}, then ${after[name]}`,
    );
  }
});

gaugedTest("every lab draws 100,000 rows with a bounded number of elements and points", async (page) => {
  for (const [lab, experiment] of Object.entries(LABS)) {
    await timeVerdict(page, "open", await link(withRows(experiment, 100_000)));
    await settle(page);
    const { elements, points } = await drawn(page);
    assert.ok(elements < 3000 && points < 15_000, `${lab}: ${elements} elements and ${points} points`);
  }
});

const isNew = (key, seen) => !seen.has(key) && seen.add(key);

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
    const labels = await sliders.evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
    const heading = await lab.evaluate(({ heading }) => heading);
    for (const label of labels.filter((label) => isNew(`${heading}: ${label}`, tried))) {
      for (const end of ["max", "min"]) {
        await sliders.and(page.getByLabel(label, { exact: true })).evaluate(slide, end);
        await settle(page, { rivals: false });
        const messages = await page.locator("[role=alert]").allTextContents();
        const faults = [...page.errors, ...messages.filter((text) => text.includes("hit a bug"))];
        assert.deepEqual(faults, [], `${name}: ${label} at its ${end}`);
        assert.ok(messages.length > 0 || (await page.locator(".panels svg").count()) > 0);
      }
      await restore?.();
    }
  }

  for (const [name, experiment] of Object.entries({ ...LABS, stacks: QUICK_STACKS })) {
    await timeVerdict(page, "open", await link(experiment));
    await settle(page);
    await trySliders(name, ".panels");
  }
  const kinds = new Set();
  for (const [name, experiment] of Object.entries(presets)) {
    if (!isNew(`${experiment.method.name} ${experiment.data.kind}`, kinds)) continue;
    const restore = () =>
      lab.evaluate((one, experiment) => one.load(experiment, { autorun: false }), experiment);
    await restore();
    await trySliders(name, ".settings", restore);
  }
  assert.ok(tried.size > 30, `Only ${tried.size} sliders were found.`);
});
