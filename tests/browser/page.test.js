// The page in Chromium, without a GPU, as a visitor would use it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, presets, run } from "unmix";
import {
  alert,
  assertFitsAndIsAccessible,
  button,
  dropFile,
  inAddress,
  openPackage,
  openPage,
  reach,
  reachNew,
  startSuite,
  verdict,
} from "./harness.js";

const { server, browser, pageTest } = await startSuite();

const ROWS = Array.from({ length: 300 }, (_, row) => {
  const rain = 2 * Math.sin(row * 1.7);
  return `${rain.toFixed(4)},${(rain ** 2 + 0.4 * Math.sin(row * row)).toFixed(4)}`;
});
const TABLE = `rain,crop\n${ROWS.join("\n")}`;

pageTest("every pair preset gives Node's digest, and its address holds it", "", async (page) => {
  const pairPresets = Object.entries(presets).filter(([, { method }]) =>
    ["cause-effect", "carefl", "realnvp"].includes(method.name),
  );
  for (const [index, [name, experiment]] of pairPresets.entries()) {
    if (index > 0) await page.getByLabel("Example").selectOption(name);
    const { digest } = await run(experiment);
    await reach(page, "done", `[data-digest="${digest}"][data-backend="cpu"]`);
    assert.equal(await link(await inAddress(page)), await link(experiment));
  }
});

test("the package gives Node's report in a browser, and its refusals keep their codes", async () => {
  const page = await openPackage(browser, server);
  assert.deepEqual(await page.evaluate(() => unmix.run(unmix.presets.carefl)), await run(presets.carefl));
  assert.equal(await page.evaluate(() => unmix.run({}).catch((error) => error.code)), "invalid-experiment");
});

pageTest("a shared link replays exactly", "", async (page) => {
  const first = await reach(page, "done");
  await button(page, "New seed").click();
  const { digest } = await reachNew(page, first);
  await button(page, "Share").click();
  await page.getByText("so on the CPU it replays exactly").waitFor();
  const box = page.getByLabel("Link to this experiment");
  await box.evaluate(async (input) => {
    while (!input.value) await new Promise(requestAnimationFrame);
  });
  const other = await openPage(browser, await box.inputValue());
  assert.equal((await reach(other, "done")).digest, digest);
  await other.getByText("Reproduced exactly").waitFor();
  await other.close();
});

pageTest(
  "stepping, pausing and resetting leave the result alone",
  link(presets.realnvp, { autorun: false }),
  async (page) => {
    await reach(page, "idle", "[data-backend]");
    await button(page, "Step").click();
    await page.getByText("60 of 1,800 steps").waitFor();
    await page.getByLabel("Speed").selectOption("slow");
    await button(page, "Run").click();
    await button(page, "Pause").click();
    await reach(page, "paused");
    await page.getByLabel("Speed").selectOption("full");
    await button(page, "Run").click();
    assert.equal((await reach(page, "done")).digest, (await run(presets.realnvp)).digest);
    await button(page, "Reset").click();
    await page.getByText(/^0 of 1,800 steps/).waitFor();
    assert.equal((await reach(page, "idle")).digest, undefined);
  },
);

pageTest("a dropped table is fitted, sends nothing, and stays out of the address", "", async (page) => {
  const first = await reach(page, "done");
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await dropFile(page, "field.csv", TABLE);
  const fitted = await reachNew(page, first);
  assert.equal(await verdict(page), "The data favour “rain causes crop”.");
  await button(page, "Pick a point").click();
  await page.getByText("Counterfactual.").waitFor();
  const linked = await inAddress(page);
  assert.deepEqual(Object.keys(linked.data), ["kind", "name", "hash", "select"]);
  assert.doesNotMatch(JSON.stringify(linked), /rain|crop/);
  assert.deepEqual(requests, []);

  await page.reload();
  assert.match(await alert(page), /"field.csv"/);
  await page
    .locator(".error input")
    .setInputFiles({ name: "copy.csv", mimeType: "text/csv", buffer: Buffer.from(TABLE) });
  assert.equal((await reach(page, "done")).digest, fitted.digest);
});

pageTest("columns can be picked, and their names stay text", "", async (page) => {
  const first = await reach(page, "done");
  const name = "<img src=x onerror=fail()>";
  await dropFile(
    page,
    "wide.csv",
    `id,${name},__proto__\n${ROWS.map((row, id) => `${id},${row}`).join("\n")}`,
  );
  const second = await reachNew(page, first);
  assert.equal(await verdict(page), `The data favour “${name} causes __proto__”.`);
  await page.getByRole("checkbox", { name: "id", exact: true }).click();
  await reachNew(page, second);
  assert.deepEqual((await inAddress(page)).data.select, [2, 0]);
  assert.equal(await page.locator("img").count(), 0);
});

pageTest("drawn points are fitted and go into the address", "", async (page) => {
  await reach(page, "done");
  await page.getByLabel("Data", { exact: true }).selectOption("drawn");
  const { x, y } = await page.locator(".sketch").boundingBox();
  await page.mouse.move(x + 20, y + 30);
  await page.mouse.down();
  for (let at = 0; at < 50; at++) await page.mouse.move(x + 20 + 4 * at, y + 200 - (at - 25) ** 2 / 4);
  await page.mouse.up();
  const { digest } = await reach(page, "done");
  assert.equal((await run(await inAddress(page))).digest, digest);
});

pageTest("dragging sets the cause, and the address records it", link(presets.carefl), async (page) => {
  await page.getByText("With x set to 1.5,").waitFor();
  const plot = page.locator("unmix-what-if svg");
  await plot.waitFor();
  await page.locator("unmix-what-if").scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator("unmix-what-if unmix-figure").boundingBox();
  await page.mouse.move(x + width / 2, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + 30, { steps: 5 });
  const before = page.url();
  await page.mouse.up();
  await page.getByText("With x set to −").waitFor();
  await page.waitForURL((url) => url.href !== before);
  assert.ok((await inAddress(page)).queries[0].to < 0);
});

pageTest("bad links, bad tables and divergence keep the last good state", "", async (page) => {
  await reach(page, "done");
  const [good, address] = [await verdict(page), page.url()];
  const navigate = (hash) => page.evaluate((hash) => location.assign(hash), hash);
  const diverging = await link({ ...presets.realnvp, method: { name: "realnvp", learningRate: 10 } });
  for (const [mishap, message, keepsAddress] of [
    [() => navigate(new URL(address).hash.slice(0, -9)), "link is damaged", true],
    [() => navigate(`#v1.${"A".repeat(200_000)}`), "link is too large", true],
    [
      () => dropFile(page, "names.csv", "town,size\nAyr,4\nEly,2\n"),
      "needs at least two numeric columns",
      true,
    ],
    [() => navigate(diverging), "Lower the learning rate", false],
  ]) {
    await mishap();
    await page.getByRole("alert").getByText(message).waitFor();
    await reach(page, "error");
    assert.equal(await verdict(page), good);
    assert.ok((await page.locator("unmix-figure").count()) > 4);
    assert.equal((await page.evaluate(() => location.href)) === address, keepsAddress);
  }
});

pageTest("a damaged link on arrival leaves a working page", "#v1.broken", async (page) => {
  assert.match(await alert(page), /damaged/);
  await button(page, "Run").click();
  assert.equal((await reach(page, "done")).digest, (await run(presets["cause-effect"])).digest);
});

pageTest("with no GPU the page offers the CPU", link({ ...presets.carefl, backend: "gpu" }), async (page) => {
  await button(page, "Run on the CPU").click();
  assert.equal((await reach(page, "done")).backend, "cpu");
});

for (const [colorScheme, width, preset] of [
  ["light", 380, "realnvp"],
  ["dark", 1280, "carefl"],
]) {
  const check = async (page) => {
    await reach(page, "done");
    await page.locator("unmix-what-if svg").waitFor();
    await assertFitsAndIsAccessible(page);
  };
  const options = { colorScheme, viewport: { width, height: 800 } };
  pageTest(
    `${preset} fits ${width} px and passes axe in ${colorScheme}`,
    link(presets[preset]),
    check,
    options,
  );
}

test("the single file works from disk", async () => {
  const page = await openPage(browser, new URL("../../dist/unmix.html", import.meta.url).href);
  assert.equal((await reach(page, "done")).digest, (await run(presets["cause-effect"])).digest);
});
