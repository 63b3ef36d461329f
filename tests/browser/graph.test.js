// The lab "Find the graph".
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { link, presets, readLink, run } from "unmix";
import { seeded } from "../random.js";
import {
  alert,
  assertFitsAndIsAccessible,
  button,
  dropFile,
  inAddress,
  reach,
  reachNew,
  startSuite,
  until,
  untilAddress,
  verdict,
} from "./harness.js";

const { pageTest } = await startSuite();

const racing = (experiment, ...names) => link(experiment, { rivals: names.map((name) => ({ name })) });
const texts = async (locator) =>
  (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
const found = async (page) => (await page.locator(".found [role=button] > title").allTextContents()).sort();
const rival = (page, name) =>
  page.getByRole("group", { name: "Rivals" }).getByRole("button", { name, exact: true });
const choose = (page, label, value) => page.getByLabel(label, { exact: true }).selectOption(value);

/** The table's rows, without their times. */
async function standings(page) {
  return (await texts(page.locator(".standings tbody tr"))).map((row) => row.replace(/ [\d.]+ m?s$/, ""));
}

async function rivalsInAddress(page) {
  const { options } = await readLink(await page.evaluate(() => location.href));
  return options.rivals?.map(({ name }) => name);
}

/** a → b, linear and Gaussian, so that only the rows in which b is set can orient it. */
function experimentTable() {
  const { normal } = seeded();
  const rows = Array.from({ length: 1200 }, (_, row) => {
    const a = normal();
    return row % 2 ? ["control", a, a + normal(), normal()] : ["drug", a, 2 + normal(), normal()];
  });
  return ["env,a,<b>,spare", ...rows].join("\n");
}

test("each preset works or breaks as it says, and its race goes into a link", async () => {
  const gallery = JSON.parse(
    readFileSync(new URL("../../src/experiment/presets/graph.json", import.meta.url)),
  );
  for (const { name, experiment, rivals, breaks = false } of gallery) {
    const { options } = await readLink(await link(experiment, { rivals }));
    assert.equal(options.rivals.length, rivals.length, name);
    const { score, edges, notices } = await run(experiment);
    const isSolved = edges
      ? score.graph.shd === 0 && edges.some(({ kind }) => kind !== "undirected")
      : !notices.length;
    assert.equal(isSolved, !breaks, name);
  }
  await assert.rejects(link(presets.collider, { rivals: [{ name: "pc", alpha: 7 }] }), {
    code: "out-of-range",
  });
});

for (const options of [{}, { viewport: { width: 380, height: 800 }, colorScheme: "dark" }]) {
  pageTest(
    `the lab opens on a race, and is accessible at ${options.viewport?.width ?? 1280} px`,
    "",
    async (page) => {
      const before = await reach(page, "done");
      const tabs = page.getByRole("navigation");
      assert.ok(await tabs.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
      await button(page, "Find the graph").click();
      assert.equal((await reachNew(page, before)).digest, (await run(presets["order-flow"])).digest);
      await until(page, async () => (await standings(page)).filter((row) => /\d\.\d\d$/.test(row)).length, 4);
      if (options.viewport) await button(page, "Data and method").click();
      await page.getByText("What you already know").click();
      await assertFitsAndIsAccessible(page);
    },
    options,
  );
}

pageTest(
  "the race scores as a plain run does, and is kept in the link",
  racing(presets["u-shapes"], "ges"),
  async (page) => {
    const before = await reach(page, "done");
    await rival(page, "Order flow").click();
    await rival(page, "GES").click();
    const { shd, precision, recall } = (await run(presets["u-shapes"])).score.graph;
    const rows = [
      `PC An equivalence class ${shd} 3 ${precision.toFixed(2)} ${recall.toFixed(2)}`,
      "Order flow A DAG 0 3 1.00 1.00",
    ];
    await until(page, () => standings(page), rows);
    assert.deepEqual(await found(page), ["w → z: missing", "x — y: missing", "y — z: wrong kind"]);
    assert.equal(await page.locator(".found figure > svg .sign").count(), 1);

    await page.reload();
    await until(page, () => standings(page), rows);
    await button(page, "Share").click();
    const shared = async () =>
      (await readLink(await page.getByLabel("Link to this").inputValue())).options.rivals[0].name;
    await until(page, () => shared().catch(() => ""), "order-flow");
    await page.keyboard.press("Escape");

    await button(page, "Fit curves with the order flow").click();
    await reachNew(page, before);
    assert.deepEqual(await rivalsInAddress(page), ["pc"]);
  },
);

pageTest(
  "a rival's refusal stays in its card",
  racing({ ...presets["spiky-noise"], data: { kind: "graph", nodes: 20 } }, "sgs", "fastica"),
  async (page) => {
    await reach(page, "done");
    await until(page, () => texts(page.locator(".runner h4")), [
      "SGS Refused",
      "FastICA Sources, not a graph",
    ]);
    assert.match(await page.locator(".runner").first().innerText(), /16.*Use/s);
    assert.equal(await page.getByRole("alert").count(), 0);
  },
);

pageTest("stepping shows tests removing edges", link(presets.collider, { autorun: false }), async (page) => {
  await page.locator(".found svg").first().waitFor();
  while (!(await page.locator(".removals").count())) await button(page, "Step").click();
  assert.match(await page.locator(".removals").innerText(), /(rain — sprinkler|sprinkler — rain) outright/);
});

pageTest(
  "a slow rival can be watched, and gives way to new data",
  racing({ ...presets.collider, data: { kind: "graph", nodes: 15 } }, "gran-dag"),
  async (page) => {
    await page.getByText("Watch GraN-DAG work").click();
    await page
      .locator(".runner")
      .getByRole("img", { name: /strength of each possible edge/ })
      .waitFor();
    await choose(page, "Example", "collider");
    const claims = ["SGS", "GES"].map((name) => `${name} An equivalence class`);
    await until(page, async () => (await texts(page.locator(".runner h4"))).slice(0, 2), claims);
    await page.locator(".found").getByText("sprinkler", { exact: true }).last().waitFor();
  },
);

pageTest("the keyboard picks an edge, and sets a node", link(presets.garden), async (page) => {
  await reach(page, "done");
  const edges = page.locator(".found [role=button]");
  await edges.first().focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  const picked = await edges.nth(1).locator("title").textContent();
  await until(page, () => texts(page.locator(".mechanism p b")), [picked]);
  const [from, to] = picked.split(/\W+/);
  await page.getByRole("img", { name: new RegExp(`^${to} against ${from}`) }).waitFor();

  const panel = page.locator("unmix-graph-what-if");
  const responders = async () => (await texts(panel.locator("tbody th"))).sort();
  await until(page, responders, ["crop", "weeds"]);
  await button(panel, "rain").press("Enter");
  await until(page, responders, ["crop", "soil", "weeds"]);
  await panel.getByLabel("to", { exact: true }).fill("8");
  await page.keyboard.press("Enter");
  await panel.getByText("With rain set to 8").waitFor();
  // soil = rain − 0.4·sun + 3, and the mean of sun is 6.
  const [, mean] = (await panel.getByRole("row", { name: /^soil/ }).innerText()).split("→");
  assert.ok(Math.abs(mean - 8.6) < 0.3, mean);
  await button(panel, "Follow one case").click();
  await panel.getByRole("columnheader", { name: "This case" }).waitFor();
  await untilAddress(page, ({ queries: [query] }) => [query.set, query.to, "sun" in query.observed], [
    "rain",
    8,
    true,
  ]);
});

pageTest(
  "knowledge binds the main method and its rivals",
  racing(presets["gaussian-chain"], "pc"),
  async (page) => {
    await reach(page, "done");
    await page.getByText("What you already know").click();
    await choose(page, "Tier of a", { label: "1" });
    await choose(page, "Tier of b", { label: "2" });
    await until(page, () => found(page), ["a → b: right", "b → c: right", "c → d: right"]);
    await choose(page, "Effect", "d");
    await button(page, "Require edge").click();
    await until(page, async () => (await found(page)).includes("a → d: extra"), true);
    await page.getByLabel("Found by PC as text").click();
    await page.locator(".runner li", { hasText: "a → d: extra" }).waitFor();

    await button(page, "Forbid edge").click();
    await choose(page, "Method", "ges");
    const knowledge = { required: [], forbidden: [{ from: "a", to: "d" }], tiers: [["a"], ["b"]] };
    await untilAddress(page, ({ method }) => [method.name, method.knowledge], ["ges", knowledge]);
    await page.getByRole("button", { name: "Forget that a → d" }).click();
    await button(page.getByRole("group", { name: "Hidden nodes" }), "a").click();
    await untilAddress(page, ({ method }) => method.knowledge, {
      required: [],
      forbidden: [],
      tiers: [[], ["b"]],
    });
  },
);

pageTest("a random graph can be taken over and drawn on", link(presets["spiky-noise"]), async (page) => {
  await reach(page, "done");
  await choose(page, "Data", "drawn-graph");
  await untilAddress(page, ({ data }) => data.edges.length, 7);
  await page.getByRole("slider", { name: "Nodes" }).press("End");
  const node = (name) => page.locator("unmix-graph-editor").getByRole("button", { name, exact: true });
  await node("x15").click();
  await node("x16").click();
  await until(page, async () => (await found(page)).some((text) => /^x15 → x16.*right$/.test(text)), true);
});

pageTest("a table's columns, environments and targets are chosen", link(presets.garden), async (page) => {
  await reach(page, "done");
  await dropFile(page, "trial.csv", experimentTable());
  await until(page, async () => (await found(page)).map((text) => text.includes("—")), [true]);
  assert.doesNotMatch(JSON.stringify(await inAddress(page)), /<b>|spare/);
  await button(page.getByRole("group", { name: "Targets in environment drug" }), "<b>").click();
  await until(page, () => found(page), ["a → <b>"]);
  await page.getByRole("checkbox", { name: "spare" }).click();
  await page.getByRole("group", { name: "Found by Order flow: 2 nodes and 1 edge." }).waitFor();
  await choose(page, "Environment column", "-1");
  await untilAddress(page, ({ data, method }) => [data.environment, method.interventions], [undefined, {}]);
});

pageTest("equations are checked as they are typed, in the pair lab too", "", async (page) => {
  const before = await reach(page, "done");
  await choose(page, "Data", "equations");
  const example = await reachNew(page, before);
  const [box, use] = [page.getByLabel("Equations", { exact: true }), button(page, "Use these equations")];
  await box.fill("dose = uniform(-1, 1)\nache = 2dose");
  await page.getByText("ache = 2▸dose").waitFor();
  assert.ok(await use.isDisabled());
  await box.fill("dose = uniform(-1, 1)\nache = log(dose)");
  await use.click();
  assert.match(await alert(page), /▸log\(dose\).*is not defined/);
  await box.fill("dose = uniform(-1, 1)\nache = dose^2 + normal(0, 0.1)");
  await box.press("Control+Enter");
  await reachNew(page, example);
  assert.match(await verdict(page), /dose causes ache/);
  await page.getByText("Right: in truth the cause is dose.").waitFor();
});
