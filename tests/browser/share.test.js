// The Share dialog, and what comes out of it.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { link, presets, readLink, run } from "unmix";
import { assertFitsAndIsAccessible, button, openPage, reach, startSuite, until } from "./harness.js";
import { startHost } from "./hosts.js";

const { server, browser, pageTest } = await startSuite();
const [host, folder] = [await startHost(), mkdtempSync(join(tmpdir(), "unmix-"))];
after(() => {
  host.close();
  rmSync(folder, { recursive: true });
});

const experiment = presets["cause-effect"];
const { digest, release } = await run(experiment);
const box = (page, label) => page.getByLabel(label).inputValue();
const sharedOptions = async (page) =>
  (await readLink(await box(page, "Link to this")).catch(() => ({}))).options;

async function share(page) {
  await reach(page, "done");
  await button(page, "Share").click();
  await until(page, async () => Boolean((await sharedOptions(page))?.digest), true);
  return page.getByRole("dialog");
}

pageTest(
  "a lecturer's choices reach the preview, and both snippets work twice on a page",
  "",
  async (page) => {
    const dialog = await share(page);
    const title = 'Which "way" <is> it?';
    await dialog.getByLabel("Title").fill(title);
    await dialog.getByLabel("Exercise:").check();
    for (const [noun, kept] of [
      ["controls", ["Rows", "Noise"]],
      ["panels", ["Verdict"]],
    ]) {
      await button(dialog, `None of the ${noun}`).click();
      for (const name of kept)
        await button(dialog.getByRole("group", { name: `${noun} to show` }), name).click();
    }
    const look = { embed: true, controls: ["rows", "noise"], panels: ["verdict"], title, exercise: true };
    await until(page, () => sharedOptions(page), { ...look, autorun: true, digest, release });
    const preview = dialog.getByRole("region", { name: "Preview" });
    await button(preview, "Reveal the truth").waitFor();
    await until(page, () => preview.getByRole("slider").count(), 2);
    await dialog.getByText("Students cannot open these links").waitFor();
    await assertFitsAndIsAccessible(page);

    const snippets = `${await box(dialog, "Frame, for")}${await box(dialog, "Script, for")}`;
    host.pages["/lesson.html"] = `<!doctype html><meta charset="utf-8">${snippets}${snippets}`;
    const lesson = await openPage(browser, `${host.address}lesson.html`, {
      viewport: { width: 900, height: 3000 },
    });
    for (const at of [0, 1]) {
      for (const lab of [
        lesson.locator("unmix-lab").nth(at),
        lesson.locator("iframe").nth(at).contentFrame(),
      ]) {
        await lab.getByText("Reproduced exactly").waitFor();
        assert.equal(await lab.getByRole("heading").innerText(), title);
        assert.equal(await lab.getByRole("slider").count(), 2);
      }
    }
    assert.deepEqual(lesson.errors, []);
    await lesson.close();

    await page.keyboard.press("Escape");
    await dialog.waitFor({ state: "detached" });
    assert.ok(await button(page, "Share").evaluate((share) => share.matches(":focus")));
  },
);

test("links point at the public address, and a demo saves itself again with no network", async () => {
  host.pages["/lesson.html"] = `<script src="${server.site}unmix.js"></script>
    <unmix-lab preset="straight-line" public-url="https://example.org/unmix/v1"></unmix-lab>`;
  const page = await openPage(browser, `${host.address}lesson.html`);
  const expected = await reach(page, "done");
  for (const name of ["first.html", "second.html"]) {
    const dialog = await share(page);
    assert.match(await box(dialog, "Link to this"), /^https:\/\/example\.org\/unmix\/v1\/#v1\./);
    assert.match(await box(dialog, "Script, for"), /src="https:\/\/example\.org\/unmix\/v1\/unmix\.js"/);
    assert.equal(await dialog.getByText("Students cannot").count(), 0);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(dialog, "Download this demo").click(),
    ]);
    await download.saveAs(join(folder, name));
    await page.context().setOffline(true);
    await page.goto(pathToFileURL(join(folder, name)).href);
    await page.getByText("Reproduced exactly").waitFor();
    assert.equal((await reach(page, "done")).digest, expected.digest);
  }
  assert.deepEqual(page.errors, []);
  await page.close();
});

pageTest("a replay that differs says why", "", async (page) => {
  for (const [made, reason] of [
    [{ release: "0.0.1" }, "it comes from release 0.0.1"],
    [{ release, gpu: true }, "it was made on a GPU"],
  ]) {
    await page.evaluate((hash) => location.assign(hash), await link(experiment, { digest: "0", ...made }));
    await page.getByText(reason).waitFor();
  }
});

test("overlong and misspelt link options are refused", async () => {
  for (const [options, code] of [
    [{ title: "x".repeat(201) }, "out-of-range"],
    [{ caption: "x".repeat(2001) }, "out-of-range"],
    [{ controls: Array(101).fill("rows") }, "out-of-range"],
    [{ panels: "verdict" }, "invalid-experiment"],
  ]) {
    await assert.rejects(link(experiment, options), { code });
  }
});
