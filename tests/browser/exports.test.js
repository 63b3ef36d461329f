// The Export panel: files, figures and saved models.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { link, presets } from "unmix";
import { assertFitsAndIsAccessible, button, openPage, reach, startSuite } from "./harness.js";

const { server, browser, pageTest } = await startSuite();

async function openPanel(frame) {
  await reach(frame, "done");
  await button(frame, "Export").click();
  await button(frame, "Show the file").waitFor();
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFile(await download.path());
}

pageTest(
  "a figure stands alone on white, with its title and legend",
  link(presets["hidden-cause"]),
  async (page) => {
    await openPanel(page);
    const choices = page.getByLabel("Figure", { exact: true });
    const found = (await choices.locator("option").allTextContents()).findIndex((text) => /Found/.test(text));
    await choices.selectOption({ index: found });
    const svg = String(await downloaded(page, "Download the figure"));
    assert.doesNotMatch(svg, /var\(|class=|<style|foreignObject/);
    const texts = await page.evaluate((svg) => {
      const file = new DOMParser().parseFromString(svg, "image/svg+xml");
      return [...file.querySelectorAll("text")].map((text) => [text.textContent, text.getAttribute("fill")]);
    }, svg);
    assert.match(texts[0][0], /Found/);
    assert.equal(texts[0][1], "rgb(27, 34, 48)");
    assert.ok(texts.some(([text]) => text === "hidden common cause"));

    await page.getByLabel("Format").selectOption("PNG");
    const png = await downloaded(page, "Download the figure");
    assert.equal(png.readUInt32BE(16), 3 * svg.match(/width="(\d+)"/)[1]);
    await assertFitsAndIsAccessible(page);
  },
  { colorScheme: "dark", viewport: { width: 380, height: 800 } },
);

pageTest("a model is saved, loaded and applied to new rows", link(presets["cause-effect"]), async (page) => {
  await openPanel(page);
  const pick = (label, name, buffer) =>
    page.getByLabel(label).setInputFiles({ name, buffer, mimeType: "text/plain" });
  const apply = () => pick("Apply to new rows…", "new.csv", Buffer.from("y,note,x\n1,a,0.5\n2,b,0.7\n"));
  await page.getByLabel("File", { exact: true }).selectOption("model.json");
  const model = await downloaded(page, "Download the file");

  await pick("Load a saved model…", "cut.json", model.subarray(0, 100));
  await apply();
  await page.getByText("The model cannot be read: it is cut short.").waitFor();
  await pick("Load a saved model…", "model.json", model);
  await apply();
  assert.match(await page.getByLabel("applied.csv").inputValue(), /^"x noise","y noise"\n.+\n.+\n$/);
});

test("where downloads are blocked, files and figures can be shown", async () => {
  const page = await openPage(browser, `${server.origin}/blank`);
  const address = server.site + (await link(presets["cause-effect"], { embed: true }));
  await page.setContent(
    `<iframe sandbox="allow-scripts" width="1000" height="800" src="${address}"></iframe>`,
  );
  const frame = page.frameLocator("iframe");
  await openPanel(frame);
  await button(frame, "Show the file").click();
  assert.equal(await frame.getByLabel("edges.csv").inputValue(), "from,to,kind,weight\nx,y,directed,\n");
  await frame.getByLabel("Format").selectOption("PNG");
  await button(frame, "Show the figure").click();
  assert.match(await frame.getByAltText("figure-1.png").getAttribute("src"), /^data:image\/png/);
  await page.close();
});
