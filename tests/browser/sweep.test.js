// The Sweep panel.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { link, presets, readLink, sweep, sweepCsv } from "unmix";
import { study } from "../study.js";
import { assertFitsAndIsAccessible, button, dropFile, reach, startSuite, until } from "./harness.js";

const { pageTest } = await startSuite();

const graph = { version: 1, seed: 3, data: { kind: "graph", nodes: 4, rows: 200 }, method: { name: "pc" } };
const rows = { setting: "data.rows", values: [50, 500] };
const panel = (page) => page.locator("unmix-sweep");
const reachRuns = (page, state) => page.locator(`unmix-sweep[data-runs="${state}"]`).waitFor();
const progress = (page) =>
  panel(page)
    .locator("progress")
    .evaluate(({ value }) => value);
const inAddress = async (page) => readLink(await page.evaluate(() => location.href));

pageTest(
  "a sweep is picked from the lab's controls, and gives a link and a CSV",
  link(graph),
  async (page) => {
    const field = (name) => panel(page).getByLabel(name, { exact: true });
    await field("First setting").selectOption({ label: "Nodes" });
    await field("Values of Nodes").fill("6, 3");
    await page.keyboard.press("Enter");
    await field("Second setting").selectOption({ label: "Noise" });
    await field("Seeds").selectOption("3");
    await button(page, "Start the sweep").click();
    await reachRuns(page, "done");
    await field("Measure").selectOption("recall");
    await until(page, async () => (await inAddress(page)).options.sweep?.measure, "recall");

    const { experiment, options } = await inAddress(page);
    const sizes = options.sweep.vary[0].values.map((value) => [value["data.nodes"], value["data.edges"]]);
    assert.deepEqual(sizes, [
      [3, 3],
      [6, 6],
    ]);
    assert.equal(await field("Link to this sweep").inputValue(), await page.evaluate(() => location.href));
    const expected = await sweep(experiment, options.sweep);
    const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Download CSV").click()]);
    assert.equal(await readFile(await saved.path(), "utf8"), await sweepCsv(options.sweep, expected.rows));
    assert.equal(
      (
        await panel(page)
          .locator(".runs")
          .evaluateAll((all) => all.map((one) => one.getAttribute("d")).join(""))
      ).match(/M/g).length,
      18,
    );
    await panel(page).getByText("The numbers").click();
    const mean = expected.summary.cells[0].measures.recall.mean.toFixed(3);
    assert.match(
      await panel(page).locator("tbody tr").first().innerText(),
      new RegExp(`^3\\sGaussian\\s${mean} ±`),
    );
    await assertFitsAndIsAccessible(page);

    // The results are of the experiment as it was.
    await page.getByLabel("Method", { exact: true }).selectOption("ges");
    await reachRuns(page, "idle");
    assert.equal((await inAddress(page)).options.sweep, undefined);
    assert.equal(await field("Values of Nodes").inputValue(), "3, 6");
  },
);

pageTest(
  "a huge sweep from a link runs, pauses while its embed is unseen, and stops",
  link(graph, { embed: true, panels: ["sweep"], sweep: { vary: [rows], seeds: 50_000 } }),
  async (page) => {
    const hide = (hidden) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, hidden);
    const isStill = async () => {
      const before = await progress(page);
      await page.waitForTimeout(500);
      return (await progress(page)) === before;
    };
    await panel(page).locator("unmix-spread svg").waitFor();
    await hide(true);
    await until(page, isStill, true);
    await hide(false);
    await until(page, isStill, false);
    await button(panel(page), "Stop").click();
    await reachRuns(page, "stopped");
    assert.ok(await isStill());
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
  },
  { viewport: { width: 380, height: 800 } },
);

const small = { vary: [rows], seeds: 2 };

pageTest(
  "a link's sweep waits for autorun, its panel, an exercise's truth and its table",
  "",
  async (page) => {
    const open = async (experiment, options) => {
      const fragment = await link(experiment, { sweep: small, ...options });
      await page.locator("unmix-lab").evaluate((lab, fragment) => lab.open(fragment), fragment);
    };
    for (const options of [{ autorun: false }, { embed: true, panels: ["verdict"] }]) {
      await open(graph, options);
      await reach(page, options.panels ? "done" : "idle");
      assert.equal(await panel(page).getAttribute("data-runs"), "idle");
    }
    await open(graph, { exercise: true });
    await reach(page, "done");
    assert.equal(await panel(page).count(), 0);
    await button(page, "Reveal the truth").click();
    await reachRuns(page, "done");

    const text = study(200);
    const methods = {
      setting: "method",
      values: [{ name: "ges" }, { name: "umni" }],
      labels: ["<b>GES</b>", "UMNI"],
    };
    await open(
      { ...graph, data: { kind: "csv", text, select: [0, 2] } },
      { sweep: { vary: [methods], seeds: 2 } },
    );
    await reach(page, "error");
    await dropFile(page, "table", text);
    await reachRuns(page, "done");
    assert.match(await panel(page).innerText(), /<b>GES<\/b>.*Refused, and in no mean: 2 of 4 runs/s);
  },
);

pageTest(
  "every setting that a lab offers makes a valid sweep",
  link(graph, { autorun: false }),
  async (page) => {
    await reach(page, "idle");
    for (const name of [
      "realnvp",
      "cauca",
      "umni",
      "lfoica",
      "lfoica-subsampled",
      "order-flow",
      "collider",
    ]) {
      await page
        .locator("unmix-lab")
        .evaluate((lab, experiment) => lab.load(experiment, { autorun: false }), presets[name]);
      const axes = await panel(page).evaluate(async (panel) => {
        await panel.updateComplete;
        const [menu, axes] = [panel.querySelector("select"), []];
        for (let at = 1; at < menu.length; at++) {
          menu.selectedIndex = at;
          menu.dispatchEvent(new Event("change"));
          await panel.updateComplete;
          axes.push(panel.plan.vary[0]);
        }
        return JSON.stringify(axes);
      });
      assert.ok(JSON.parse(axes).length >= 4, name);
      for (const axis of JSON.parse(axes)) await link(presets[name], { sweep: { vary: [axis] } });
    }
  },
);
