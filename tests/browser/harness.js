// What the browser tests do with a page.
export { launch, serve } from "../../scripts/browser.js";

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
