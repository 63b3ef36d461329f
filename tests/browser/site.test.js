// The landing page, the labs' explanations and the course.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, presets } from "unmix";
import {
  assertFitsAndIsAccessible,
  button,
  openPage,
  reach,
  reachNew,
  startSuite,
  until,
  untilAddress,
} from "./harness.js";

const { server, browser, pageTest } = await startSuite();
const PHONE = { viewport: { width: 380, height: 800 } };
const examplesIn = (page, part) =>
  page.locator(`${part} a`).evaluateAll((links) => links.map(({ hash }) => hash.replace("#example=", "")));

pageTest(
  "the landing page runs a demo, and opens any example by keyboard",
  "",
  async (page) => {
    const opening = await reach(page, "done");
    assert.deepEqual((await examplesIn(page, "#examples")).sort(), Object.keys(presets).sort());
    for (const row of await page.locator(".chooser a").all())
      assert.equal(
        presets[(await row.getAttribute("href")).split("=")[1]].method.name,
        await row.innerText(),
      );
    await assertFitsAndIsAccessible(page);

    await page.getByRole("link", { name: "Examples" }).press("Enter");
    await page.waitForURL(/#v1\./);
    await untilAddress(page, ({ seed }) => seed, presets["cause-effect"].seed);
    assert.ok(await page.evaluate(() => scrollY > 0));
    await page.getByRole("link", { name: "Gaussian sources" }).press("Enter");
    await reachNew(page, opening);
    await untilAddress(page, ({ method }) => method.name, "lfoica");
    assert.match(await page.locator(".lesson").innerText(), /A Gaussian cloud/);
    await page.keyboard.press("Tab");
    assert.ok(await button(page, "Cause or effect?").evaluate((tab) => tab.matches(":focus")));

    await page.goBack();
    await reach(page, "done", `[data-digest="${opening.digest}"]`);
  },
  PHONE,
);

pageTest(
  "each lab explains itself, with equations and a paper",
  link(presets.carefl, { autorun: false }),
  async (page) => {
    const about = page.locator("unmix-about");
    await about.locator("summary").press("Enter");
    const seen = new Set();
    for (const name of ["cause-effect", "cauca", "umni", "lfoica", "collider"]) {
      await page.evaluate(
        (experiment) => document.querySelector("unmix-lab").load(experiment, { autorun: false }),
        presets[name],
      );
      const equation = about.locator("math").first();
      assert.ok(await equation.evaluate((math) => math.firstElementChild instanceof MathMLElement));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
      seen.add(await about.locator("cite").first().innerText());
    }
    assert.equal(seen.size, 5);
  },
  PHONE,
);

pageTest(
  "with reduced motion, figures hold still until the run pauses",
  link({ ...presets.carefl, method: { name: "realnvp", steps: 20_000 } }),
  async (page) => {
    const loss = () => page.locator(".scores dd").first().innerText();
    // By then each stack has a loss to show.
    await page.getByText(/^\d+,\d+ of [\d,]+ steps/).waitFor({ timeout: 120_000 });
    assert.equal(await loss(), "–");
    await button(page, "Pause").click();
    await until(page, async () => (await loss()) !== "–", true);
  },
  { reducedMotion: "reduce" },
);

test("the single file has the gallery, and no link to the pages that it lacks", async () => {
  const page = await openPage(
    browser,
    `${new URL("../../dist/unmix.html", import.meta.url)}#example=few-rows`,
  );
  assert.match(await page.locator(".lesson").innerText(), /With 50 rows/);
  assert.equal(await page.locator(".shelf").count(), 5);
  assert.equal(await page.locator('a[href$=".html"]').count(), 0);
  await page.close();
});

/** What each embed must come to show. Those of lesson 4 train for seconds, so they need only start. */
const SHOWN = [
  /The data favour “x causes y”/,
  /Undecided/,
  /Right: it matches/,
  /clots → pregnancy.*Every arrow is settled/,
  /Right: the 4 true directions/,
  /Undecided/,
  /Recovered latents/,
  /Wrong, and just as likely/,
  /Right: SHD 0/,
  /Undecided: these data give no graph/,
];

test("each embed of the course shows what its lesson says", async () => {
  const address = `${server.site}course.html`;
  const page = await openPage(browser, address, PHONE);
  const embeds = await page.locator("section > :is(unmix-lab, iframe)").all();
  assert.equal(embeds.length, SHOWN.length);
  for (const [at, embed] of embeds.entries()) {
    await embed.evaluate((element) => element.scrollIntoView());
    const isFrame = await embed.evaluate(({ localName }) => localName === "iframe");
    await (isFrame ? embed.contentFrame() : embed).getByText(SHOWN[at]).first().waitFor({ timeout: 120_000 });
  }
  await assertFitsAndIsAccessible(page);
  assert.deepEqual([page.url(), page.errors], [address, []]);
  await page.close();
});
