// The lab of unknown interventions in Chromium, as a visitor would use it.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { link, presets, run } from "unmix";
import { seeded } from "../random.js";
import {
  alert,
  assertFitsAndIsAccessible,
  button,
  dropFile,
  inAddress,
  launch,
  openPackage,
  reach,
  reachNew,
  startSuite,
  until,
  untilAddress,
  verdict,
} from "./harness.js";

const { server, pageTest } = await startSuite();
const withGpu = await launch({ gpu: true });
after(() => withGpu.close());

const world = (data, method = { name: "umni", interventions: "hard" }, seed = 1) => ({
  version: 1,
  seed,
  data: { kind: "multi-node", ...data },
  method,
});
const answer = (page, title) => page.getByRole("article", { name: title });
const untilText = (locator, text) => locator.filter({ hasText: text }).waitFor();
const cellsOf = (panel, heading) => panel.locator("tr", { hasText: heading }).locator("td").allTextContents();

pageTest("both methods' scores stand beside the truth", link(presets["umni-soft"]), async (page) => {
  const experiment = presets["umni-soft"];
  assert.equal((await reach(page, "done")).digest, (await run(experiment)).digest);
  assert.equal(await page.locator("nav button").nth(2).innerText(), "Unknown interventions");
  for (const [title, name] of [
    ["Our default", "umni"],
    ["The paper’s algorithm", "umni-paper"],
  ]) {
    const { score } = await run({ ...experiment, method: { name, interventions: "soft" } });
    const { graph, mcc, wrongTargets } = score.unmixing.matched;
    const shown = answer(page, title);
    await until(page, () => shown.locator("dd").allTextContents(), [
      `${graph.shd}`,
      mcc.toFixed(3),
      `${wrongTargets}`,
    ]);
    assert.equal(await shown.getByRole("img", { name: /^(extra|missed)$/ }).count(), wrongTargets);
  }
  await assertFitsAndIsAccessible(page);
});

pageTest(
  "the weights 1, −1, 1 isolate z2, and the paper's stages can be walked and loaded",
  link(presets["umni-three-environments"]),
  async (page) => {
    await reach(page, "done");
    const sum = page.locator("unmix-score-weights > [role=status]");
    await untilText(sum, /Rank [23]\./);
    const less = button(page.getByRole("group", { name: "Weight of environment 2" }), "Less");
    await less.press("Enter");
    await less.press("Enter");
    await untilText(sum, /Rank 1\. Net targets, as found: 1\s×\sẑ2\./);

    const walk = page.locator("unmix-stage-walk");
    await button(walk, "Reduce").click();
    await untilText(walk, "No graph yet");
    await button(walk, "Next").click();
    await untilText(walk, "becomes u1");
    await button(page.locator("unmix-score-weights"), "Order: u1").click();
    const loaded = await page.locator(".steppers output").allTextContents();
    const terms = loaded.flatMap((weight, at) =>
      weight === "0" ? [] : `${weight} on environment ${at + 1}`,
    );
    await untilText(walk, `Weights: ${terms.join(", ")}.`);
    await walk.getByLabel("Follow").selectOption({ label: "Our default" });
    await button(walk, "Peel and refine").waitFor();
  },
);

pageTest(
  "a drawn design can be edited, and its rank outlives a refusal",
  link(world({ rows: 2000 })),
  async (page) => {
    const drawn = await reach(page, "done");
    const rank = page.locator(".target-rank b");
    await untilText(rank, "Rank 4 of 4.");

    // Two edits that undo each other leave the seed's design written out.
    for (let edit = 0; edit < 2; edit++) {
      const before = await inAddress(page);
      await button(page, "Environment 1 hits z2").click();
      await page.locator("unmix-graph-editor").getByTitle("z1", { exact: true }).click();
      await page.locator("unmix-graph-editor").getByTitle("z4", { exact: true }).click();
      await untilAddress(
        page,
        ({ data }) => !!data.graph && data.graph.length !== before.data.graph?.length,
        true,
      );
    }
    await reach(page, "done", `[data-digest="${drawn.digest}"]`);

    await button(page, "Remove environment 4").click();
    await reach(page, "error");
    assert.match(await alert(page), /4 latents/);
    await untilText(rank, "Rank 3 of 4.");
    await button(page, "Let the seed draw graph and targets").click();
    await untilText(rank, "Rank 4 of 4.");
    await page.getByLabel("Interventions", { exact: true }).selectOption("soft");
    await untilAddress(page, ({ data, method }) => [data.interventions, method.interventions], [
      "soft",
      "soft",
    ]);
    await page.getByLabel("Method", { exact: true }).selectOption("umni-paper");
    await page.getByLabel("Scores", { exact: true }).selectOption("given");
    await untilAddress(page, ({ data, method }) => [data.scoreSnr, method.scores], [40, "given"]);
    await reachNew(page, drawn);
  },
);

pageTest(
  "an undecided result has no graph, and fits a dark phone",
  link(presets["umni-not-diverse"]),
  async (page) => {
    await reach(page, "done");
    await button(page, "Data and method").click();
    await untilText(page.locator(".target-rank"), "Rank 3 of 4.");
    const ours = answer(page, "Our default");
    await untilText(ours, /Undecided.*not diverse enough/s);
    assert.equal(await ours.locator("unmix-graph").count(), 0);
    assert.equal(await ours.locator("dd").first().innerText(), "no graph");
    await answer(page, "The paper’s algorithm").locator("unmix-graph").waitFor();
    await assertFitsAndIsAccessible(page);
  },
  { viewport: { width: 380, height: 800 }, colorScheme: "dark" },
);

pageTest(
  "the rival's refusal is shown as its message",
  link(world({ latents: 12, rows: 2000 })),
  async (page) => {
    await reach(page, "done");
    const refusal = await run(world({ latents: 12, rows: 2000 }, { name: "umni-paper" })).catch(
      (error) => error,
    );
    await untilText(answer(page, "The paper’s algorithm"), refusal.message);
  },
);

/** A cause and its effect seen by three sensors, in arms that shrink the cause's noise, or both. */
function study() {
  const { normal } = seeded();
  const rows = Array.from({ length: 6000 }, (_, row) => {
    const cause = normal() * (row % 3 ? 0.5 : 1);
    const effect = row % 3 === 2 ? normal() / 2 : cause + normal();
    return [
      cause + effect,
      effect - cause / 2,
      100 * cause,
      ["untreated", "<img src=x>", "constructor"][row % 3],
    ];
  });
  return `a,b,c,cohort\n${rows.join("\n")}`;
}

pageTest("a table is unmixed once its observational label is chosen", link(presets.umni), async (page) => {
  const generated = await reach(page, "done");
  await dropFile(page, "plain.csv", "a,b\n1,2\n3,5\n4,4");
  await reach(page, "error");
  assert.match(await alert(page), /can name the environments/);

  await dropFile(page, "study.csv", study());
  await page.getByLabel("Observational label").selectOption("untreated");
  await untilAddress(page, ({ data }) => data.environment, { column: 3, observational: "untreated" });
  await reachNew(page, generated);
  await until(page, () => verdict(page), "Found 2 latents, each up to scale, and their graph of 1 edge.");
  const ours = answer(page, "Our default");
  const marks = (label) =>
    ours.locator("tr", { hasText: label }).getByRole("img", { name: "hit", exact: true }).count();
  assert.deepEqual([await marks("<img src=x>"), await marks("constructor")], [1, 2]);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await answer(page, "The truth").count(), 0);
  await assertFitsAndIsAccessible(page);
});

pageTest("the two studies fill in with real runs, and stop", link(presets.umni), async (page) => {
  await reach(page, "done");
  const table = page.locator("unmix-published-table");
  await button(table, "Recompute the table").click();
  await untilText(table.locator("tr", { hasText: "4 latents, soft" }), /of 1.*of 1/s);
  await button(table, "Stop").click();
  const data = { latents: 4, observed: 50, rows: 100_000, interventions: "soft" };
  const { score } = await run(world(data, { name: "umni-paper", latentCount: 4 }));
  const { graph, mcc } = score.unmixing.matched;
  const expected = ["0.77", "0.96", graph.shd.toFixed(2), mcc.toFixed(3), "0 of 1", "0.00"];
  assert.deepEqual((await cellsOf(table, "4 latents, soft")).slice(0, 6), expected);
  const stopped = await table.locator(".progress").innerText();

  const sensitivity = page.locator("unmix-sensitivity");
  await button(sensitivity, "Run the sensitivity analysis").click();
  await sensitivity.getByText("The numbers").click();
  await untilText(sensitivity.locator("tr", { hasText: "at 10 dB, soft" }), /±.*(\d+) of \1/s);
  await button(sensitivity, "Stop").click();
  const shdAt = async (decibels) =>
    Number.parseFloat((await cellsOf(sensitivity, `at ${decibels} dB, soft`))[0]);
  assert.ok((await shdAt(10)) > (await shdAt(60)));
  assert.equal(await table.locator(".progress").innerText(), stopped);
  await assertFitsAndIsAccessible(page);
});

test("both methods give on the GPU what they give on the CPU", async () => {
  const page = await openPackage(withGpu, server);
  for (const name of ["umni", "umni-paper"]) {
    const experiment = { ...presets.umni, method: { name, interventions: "hard" } };
    const [cpu, gpu] = await page.evaluate(
      (experiment) =>
        Promise.all(
          ["cpu", "gpu"].map((backend) =>
            unmix.run({ ...experiment, backend }).then(({ latents, ...rest }) => rest),
          ),
        ),
      experiment,
    );
    assert.deepEqual([cpu.backend.kind, gpu.backend.kind], ["cpu", "gpu"]);
    assert.deepEqual([gpu.edges, gpu.targets, gpu.notices], [cpu.edges, cpu.targets, []]);
    for (const [latent, effects] of Object.entries(cpu.mixing)) {
      const gap = Math.max(...effects.map((effect, at) => Math.abs(effect - gpu.mixing[latent][at])));
      assert.ok(gap < 1e-3, `${name}: the effects of ${latent} differ by ${gap}`);
    }
  }
});

test("the classifier of scores starts to learn on the GPU as it does on the CPU", async () => {
  const page = await openPackage(withGpu, server);
  const firstLoss = (backend) =>
    page.evaluate(
      async (experiment) => {
        const session = await unmix.Session.start(experiment);
        while ((await session.view()).scoreLosses.length === 0) await session.advance();
        return [session.status.backend.kind, (await session.view()).scoreLosses[0]];
      },
      {
        ...world({ latents: 2, observed: 3, rows: 2000 }, { name: "umni-paper", scores: "learned" }),
        backend,
      },
    );
  const [[, expected], [kind, loss]] = [await firstLoss("cpu"), await firstLoss("gpu")];
  assert.equal(kind, "gpu");
  assert.ok(Math.abs(loss - expected) < 1e-3, `the losses are ${loss} and ${expected}`);
});
