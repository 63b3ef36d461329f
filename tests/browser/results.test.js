// The site's Results page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { readMeasured, studies } from "../../scripts/results/studies.js";
import { assertFitsAndIsAccessible, openPage, startSuite } from "./harness.js";

const { server, browser } = await startSuite();
const address = `${server.site}results.html`;

test("the Results page is small, needs no script, and has each study's figures and link", async () => {
  const html = readFileSync(new URL("../../dist/site/results.html", import.meta.url), "utf8");
  assert.ok(gzipSync(html).length < 14_000);
  assert.doesNotMatch(html, /<script|NaN|Infinity|undefined/);
  const page = await openPage(browser, address, {
    viewport: { width: 380, height: 800 },
    colorScheme: "dark",
  });
  for (const { id, panels } of studies) {
    assert.equal(await page.locator(`section#${id} svg.dots`).count(), panels.length);
    const link = await page.locator(`section#${id} .again`).getAttribute("href");
    assert.equal(link, `index.html${readMeasured()[id].link}`);
  }
  await assertFitsAndIsAccessible(page);
  await page.close();
});

test("a study's link runs its sweep", async () => {
  const page = await openPage(browser, address);
  await assertFitsAndIsAccessible(page);
  await page.locator("section#carefl .again").click();
  const sweep = page.locator("unmix-sweep");
  await sweep.getByText("The numbers").click({ timeout: 120_000 });
  await sweep
    .locator("tr", { hasText: /Linear, 25 rows.*±/s })
    .first()
    .waitFor({ timeout: 120_000 });
  assert.deepEqual(page.errors, []);
  await page.close();
});
