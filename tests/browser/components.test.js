// The causal components lab in Chromium, as a visitor would use it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, presets, run } from "unmix";
import { seeded } from "../random.js";
import {
  alert,
  assertFitsAndIsAccessible,
  button,
  dropFile,
  inAddress,
  openPage,
  reach,
  reachNew,
  startSuite,
  until,
  untilAddress,
  verdict,
} from "./harness.js";

const { server, browser, pageTest } = await startSuite();

const quick = (name, options) => ({
  ...presets[name],
  method: { ...presets[name].method, effort: 0.1, ...options },
});
const target = (page, label, latent) =>
  button(page.getByRole("group", { name: `Targets in environment ${label}` }), latent);
const panel = (page, heading) => page.locator(".card", { has: page.getByRole("heading", { name: heading }) });
const drawing = (locator) => locator.locator("svg").innerHTML();

const HOSTILE = "<img src=x>";

/** A cause and its effect, each shifted in one arm of a study, and then mixed. */
function study() {
  const { normal } = seeded();
  const rows = Array.from({ length: 900 }, (_, row) => {
    const cause = normal() + (row % 3 === 1 ? 2 : 0);
    const effect = normal() + (row % 3 === 2 ? 2 : cause);
    return [cause + Math.tanh(effect), effect - cause / 2, ["untreated", HOSTILE, "__proto__"][row % 3]];
  });
  return `glucose,insulin,cohort\n${rows.join("\n")}`;
}

pageTest("each lab has its own examples and title, and remembers its experiment", "", async (page) => {
  const first = await reach(page, "done");
  await button(page, "New seed").click();
  const pair = await reachNew(page, first);
  await button(page, "Causal components").click();
  await untilAddress(page, ({ data }) => data.kind, "world");
  assert.equal(await page.title(), "Causal components · Unmix");
  const offered = await page
    .getByLabel("Example")
    .locator("optgroup option")
    .evaluateAll((options) => options.map(({ value }) => value));
  assert.deepEqual(
    offered.sort(),
    Object.keys(presets)
      .filter((name) => name.startsWith("cauca"))
      .sort(),
  );
  await button(page, "Cause or effect?").click();
  await reach(page, "done", `[data-digest="${pair.digest}"]`);
});

pageTest(
  "theory comes before the fit, which pauses and then gives Node's digest",
  link(quick("cauca-imperfect"), { autorun: false }),
  async (page) => {
    const theory = panel(page, "What can be recovered?");
    await theory.getByText("up to ancestors", { exact: true }).waitFor();
    await theory.getByText("filled in when training ends").waitFor();
    const recovered = panel(page, "Recovered latents");
    const before = await drawing(recovered);
    await page.getByLabel("Speed").selectOption("slow");
    await button(page, "Run").click();
    await button(page, "Pause").click();
    await button(page, "Step").click();
    await page.getByLabel("Speed").selectOption("full");
    await button(page, "Run").click();

    const report = await run(quick("cauca-imperfect"), { workers: 1 });
    assert.equal((await reach(page, "done")).digest, report.digest);
    await theory.getByText("each true latent’s share").waitFor();
    const { mcc, spearmanMcc } = report.score.recovery;
    assert.deepEqual(await panel(page, "Recovered against true").locator("dd").allInnerTexts(), [
      mcc.toFixed(3),
      spearmanMcc.toFixed(3),
    ]);
    assert.notEqual(await drawing(recovered), before);
  },
);

pageTest(
  "the world's controls change the experiment and its theory",
  link(quick("cauca", { restarts: 1 })),
  async (page) => {
    const environments = ({ data }) => data.environments.map(({ targets, kind }) => `${targets} ${kind}`);
    await button(page, "Remove environment 2").click();
    await page.getByText("not identifiable", { exact: true }).waitFor();
    await button(page, "Add an intervention").click();
    await page.getByLabel("Kind of intervention 2").selectOption({ label: "Imperfect" });
    await page.getByLabel("Latents", { exact: true }).press("ArrowRight");
    await target(page, 1, "z3").click();
    await untilAddress(page, environments, ["z1,z3 perfect", "z2 imperfect", "z3 perfect"]);
    await page.getByLabel("Latents", { exact: true }).press("ArrowLeft");
    await page.getByLabel("Mixing").selectOption("coupling");
    await page.getByLabel("Encoder").selectOption("linear");
    await untilAddress(page, ({ data, method }) => [data.mixing, method.encoder], ["coupling", "linear"]);
    const experiment = await inAddress(page);
    assert.deepEqual(environments(experiment), ["z1 perfect", "z2 imperfect"]);
    await reach(page, "done", `[data-digest="${(await run(experiment)).digest}"]`);
  },
);

pageTest(
  "the slider moves the latents and leaves the likelihood alone",
  link(quick("cauca-untargeted-child"), { autorun: false }),
  async (page) => {
    const spurious = page.locator("unmix-spurious");
    const solution = spurious.getByRole("img", { name: "spurious solution" });
    const read = () => spurious.locator("figcaption b").allInnerTexts();
    const before = await drawing(solution);
    const [mcc, likelihood] = await read();
    assert.equal(mcc, "1.000");
    await spurious.getByRole("slider").press("End");
    const [laterMcc, laterLikelihood] = await read();
    assert.ok(Number(laterMcc) < 0.9, laterMcc);
    assert.equal(laterLikelihood, likelihood);
    await until(page, async () => (await drawing(solution)) !== before, true);

    await page.getByLabel("Example").selectOption("cauca");
    await page.getByText("each latent", { exact: true }).waitFor();
    assert.equal(await spurious.isVisible(), false);
  },
);

pageTest(
  "setting a latent moves the predictions, and the address records it",
  link(quick("cauca")),
  async (page) => {
    const intervene = page.locator("unmix-intervene");
    await intervene.getByText("With ẑ1 set to").waitFor();
    await intervene.getByLabel("Set", { exact: true }).selectOption("z2");
    await intervene.getByRole("spinbutton").fill("-1");
    await page.keyboard.press("Enter");
    await intervene.getByText("With ẑ2 set to −1,").waitFor();
    await untilAddress(page, ({ queries }) => queries, [{ set: "z2", to: -1 }]);
    const [{ shifts }] = (await run(await inAddress(page))).answers;
    const shown = (await intervene.locator("dd").allInnerTexts()).map((text) =>
      Number(text.replace("−", "-")),
    );
    assert.deepEqual(
      shown.map((shift, variable) => Math.abs(shift - shifts[variable]) <= 0.05),
      [true, true],
    );
  },
);

pageTest(
  "a table is fitted once its design is given, and its columns stay out of the address",
  link(quick("cauca"), { autorun: false }),
  async (page) => {
    await reach(page, "idle", "[data-backend]");
    await dropFile(page, "study.csv", study());
    await page.getByText("mark each environment’s targets").waitFor();
    await page.getByLabel("Observational label").selectOption("untreated");
    await target(page, HOSTILE, "z1").click();
    await target(page, "__proto__", "z2").click();
    await untilAddress(
      page,
      ({ method }) =>
        Object.entries(method.interventions).map(([label, { targets }]) => `${label} ${targets}`),
      [`${HOSTILE} z1`, "__proto__ z2"],
    );

    const linked = await inAddress(page);
    assert.doesNotMatch(JSON.stringify(linked), /glucose|insulin|cohort/);
    const { digest } = await run({ ...linked, data: { ...linked.data, text: study() } });
    await reach(page, "done", `[data-digest="${digest}"]`);
    await page.locator("unmix-intervene").getByText("glucose").first().waitFor();
    assert.equal(await page.getByRole("heading", { name: "True latents" }).count(), 0);
    assert.equal(await page.locator("img").count(), 0);
    await assertFitsAndIsAccessible(page);

    const good = await verdict(page);
    await dropFile(page, "plain.csv", study().replace(/,[^,\n]*$/gm, ""));
    assert.match(await alert(page), /environment/);
    assert.equal(await verdict(page), good);
  },
);

test("an embedded lab shares its restarts among workers inside a sandboxed frame", async () => {
  const page = await openPage(browser, `${server.origin}/blank`);
  await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
  const experiment = quick("cauca", { restarts: 4 });
  const address = server.site + (await link(experiment, { embed: true }));
  await page.setContent(
    `<iframe sandbox="allow-scripts" width="1000" height="800" src="${address}"></iframe>`,
  );
  const frame = page.frameLocator("iframe");
  assert.equal((await reach(frame, "done")).digest, (await run(experiment, { workers: 1 })).digest);
  assert.match(await frame.locator(".backend").innerText(), /3 workers/);
  assert.equal(await frame.getByRole("navigation").count(), 0);
  await page.close();
});

const tenLatents = {
  version: 1,
  data: { kind: "world", latents: 10, rows: 200 },
  method: { name: "cauca", effort: 0.02, restarts: 1 },
};
for (const [name, experiment, colorScheme, width] of [
  ["ten latents", tenLatents, "light", 380],
  ["spurious solutions", quick("cauca-untargeted-child"), "dark", 1280],
]) {
  const check = async (page) => {
    await reach(page, "done");
    if (width < 900) await page.getByRole("button", { name: "Data and method" }).click();
    await page.locator("unmix-intervene svg").waitFor();
    await assertFitsAndIsAccessible(page);
  };
  pageTest(`${name} fit ${width} px and pass axe in ${colorScheme}`, link(experiment), check, {
    colorScheme,
    viewport: { width, height: 800 },
  });
}
