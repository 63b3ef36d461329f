// What the browser tests do with a page.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import axe from "axe-core";
import { readLink } from "unmix";
import { launch, serve } from "../../scripts/browser.js";

export { launch, serve };

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const verdict = (page) => page.locator(".sentence").innerText();
export const alert = (page) => page.getByRole("alert").innerText();
export const inAddress = async (page) =>
  (await readLink(await page.evaluate(() => location.href))).experiment;

/** A server and a browser without a GPU, which last until the file's tests end. */
export async function startSuite() {
  const [server, browser] = await Promise.all([serve(), launch()]);
  after(() => Promise.all([browser.close(), server.close()]));

  /** Runs a check on a fresh page, which must end with no uncaught error. */
  function pageTest(name, fragment, check, options) {
    test(name, async () => {
      const page = await openPage(browser, server.site + (await fragment), options);
      try {
        await check(page);
        assert.deepEqual(page.errors, []);
      } finally {
        await page.close();
      }
    });
  }
  return { server, browser, pageTest };
}

export async function assertFitsAndIsAccessible(page) {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`)),
    [],
  );
}

/** A page whose uncaught errors are collected in `page.errors`. */
export async function openPage(browser, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.message));
  await page.goto(address);
  return page;
}

/** A blank page with the npm package loaded as `unmix`. */
export async function openPackage(browser, server) {
  const page = await openPage(browser, `${server.origin}/blank`);
  await page.evaluate(async (address) => {
    globalThis.unmix = await import(address);
  }, `${server.base}package/index.js`);
  return page;
}

/** Waits until the lab is in a state, and gives its attributes. */
export async function reach(frame, state, extra = "") {
  const lab = frame.locator(`unmix-lab[data-state="${state}"]${extra}`);
  await lab.waitFor({ timeout: 120_000 });
  return lab.evaluate((element) => ({ ...element.dataset }));
}

/** Waits for a finished run with another digest than `before`'s. */
export function reachNew(frame, before) {
  return reach(frame, "done", `:not([data-digest="${before.digest}"])`);
}

export async function dropFile(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("unmix-lab", "drop", { dataTransfer });
}

/** Waits up to ten seconds for `read` to give what is expected. */
export async function until(page, read, expected) {
  for (let tries = 0; tries < 200 && !isDeepStrictEqual(await read(), expected); tries++) {
    await page.waitForTimeout(50);
  }
  assert.deepEqual(await read(), expected);
}

/** Waits until some part of the experiment in the address is as expected. */
export function untilAddress(page, part, expected) {
  return until(page, async () => part(await inAddress(page)), expected);
}
