// The panel "How far can I trust this?".
import assert from "node:assert/strict";
import { link, presets, stability } from "unmix";
import { assertFitsAndIsAccessible, button, dropFile, reach, reachNew, startSuite } from "./harness.js";

const { pageTest } = await startSuite();
const refits = (page, state) =>
  page.locator(`unmix-trust[data-refits="${state}"]`).waitFor({ timeout: 120_000 });
const sentences = (page) => page.locator(".trust-lines > li > :last-child").allTextContents();
const ges = { ...presets["u-shapes"], method: { name: "ges" } };

pageTest(
  "it names a broken assumption, and resamples as the package does",
  link(ges),
  async (page) => {
    await reach(page, "done");
    assert.match(
      await page.locator(".trust-checks [data-doubted]").first().innerText(),
      /Effects are linear: in doubt/,
    );
    await page.getByLabel("Refits", { exact: true }).selectOption("10");
    await button(page, "Resample").click();
    await refits(page, "done");
    const expected = (await stability(ges, { repeats: 10, workers: 1 })).stability;
    assert.equal(await page.locator(".trust-summary").innerText(), expected.summary);
    assert.deepEqual((await sentences(page)).sort(), expected.edges.map(({ sentence }) => sentence).sort());
    await assertFitsAndIsAccessible(page);
  },
  { viewport: { width: 380, height: 800 } },
);

pageTest(
  "Stop keeps the counts so far, and another run clears them",
  link(presets["cause-effect"]),
  async (page) => {
    const first = await reach(page, "done");
    await page.getByLabel("Refits", { exact: true }).selectOption("200");
    await button(page, "Resample").waitFor();
    // From inside the page, so that the refits cannot end first.
    await page.locator("unmix-trust").evaluate(async (panel) => {
      panel.querySelector("button").click();
      while (!panel.querySelector(".trust-lines")) await new Promise((resume) => setTimeout(resume));
      panel.querySelector("button").click();
    });
    await refits(page, "stopped");
    assert.match(await page.locator(".trust-summary").innerText(), /^Stopped early/);

    await button(page, "Resample").click();
    const rows = Array.from({ length: 400 }, (_, at) => {
      const [x, noise] = [Math.sin(at * at), Math.sin(at ** 3)];
      return [x, 3 * x * x + noise / 2];
    });
    await dropFile(page, "own.csv", ["<i>dose</i>,response", ...rows].join("\n"));
    await reachNew(page, first);
    await refits(page, "idle");
    assert.deepEqual(await sentences(page), []);
    await button(page, "Resample").click();
    await refits(page, "done");
    assert.equal(await page.locator(".trust-lines b").innerText(), "<i>dose</i> → response");
    assert.match((await sentences(page))[0], /of 50 resamples/);
  },
);
