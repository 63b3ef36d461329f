// Costs in Chromium: through the package alone, and through the page.
import { drawn, goFullSpeed, openGauged, settle, timeVerdict, wasmBytes } from "../../scripts/gauges.js";
import { costs } from "./timing.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ browser: import("playwright-core").Browser, server: { origin: string, base: string, site: string } }} Venue */

const VIEWPORT = { width: 1280, height: 900 };
const WIDTHS = [1200, 1120, 1040, 1120, 1200, 1280];

/**
 * @param {Venue} venue
 * @param {import("unmix").Experiment[]} experiments
 */
export async function inPackage({ browser, server }, experiments) {
  const page = await browser.newPage();
  await page.goto(`${server.origin}/blank`);
  const time = (/** @type {unknown} */ experiment) =>
    page.evaluate(
      async ({ address, json }) => {
        const { run } = await import(address);
        const began = performance.now();
        await run(JSON.parse(json));
        return performance.now() - began;
      },
      { address: `${server.base}package/index.js`, json: JSON.stringify(experiment) },
    );
  // This loads and compiles the code, as the cold visit does for the page.
  await time(experiments[0]);
  return costs(experiments, time).finally(() => page.close());
}

/**
 * Opens a link in a cold page, waits for its verdict, and then does some work there at full speed.
 * @template Result
 * @param {Venue} venue
 * @param {string} fragment
 * @param {(page: Page) => Promise<Result>} work
 */
export async function visit({ browser, server }, fragment, work) {
  const page = await openGauged(await browser.newPage({ viewport: VIEWPORT }), server.site + fragment);
  const settledTimes = async () => {
    await settle(page);
    const times = await page.evaluate("[{ ...times }, (times.longest = 0)][0]");
    return /** @type {Record<"plot" | "verdict" | "longest", number>} */ (times);
  };
  try {
    await page.waitForFunction("times.verdict", null, { polling: 100, timeout: 120_000 });
    const cold = await settledTimes();
    await goFullSpeed(page);
    return { cold, result: await work(page), longest: (await settledTimes()).longest };
  } finally {
    await page.close();
  }
}

/**
 * @template Input
 * @param {Page} page
 * @param {Input[]} inputs
 * @param {(page: Page, input: Input) => Promise<number>} time
 */
export function inPage(page, inputs, time) {
  const peakBytes = async () => (await wasmBytes(page)).reduce((sum, bytes) => sum + bytes, 0);
  // The last run's rivals and figures must not count against the next.
  return costs(inputs, (input) => settle(page).then(() => time(page, input)), peakBytes);
}

/** @type {(page: Page, fragment: string) => Promise<number>} */
export const timeFit = (page, fragment) => timeVerdict(page, "open", fragment);

/** @type {(page: Page, fragment: string) => Promise<number>} */
export const timeLink = (page, fragment) =>
  page
    .locator("unmix-lab")
    .evaluate(async (/** @type {import("../../scripts/gauges.js").Lab} */ lab, fragment) => {
      const began = performance.now();
      await lab.open(fragment);
      return performance.now() - began;
    }, fragment);

/** @type {(page: Page, path: string) => Promise<number>} */
export async function timeTable(page, path) {
  const picker = await page.evaluateHandle(() =>
    Object.assign(document.createElement("input"), { type: "file" }),
  );
  await picker.setInputFiles(path);
  return timeVerdict(page, "openTable", await picker.evaluateHandle(({ files }) => files?.[0]));
}

/**
 * What is on show, and the main thread's milliseconds of CPU time to draw it all at another width.
 * @param {Page} page
 */
export async function redraw(page) {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () => {
    const { metrics } = await tools.send("Performance.getMetrics");
    return Number(metrics.find(({ name }) => name === "TaskDuration")?.value);
  };
  await settle(page);
  const before = await busySeconds();
  for (const width of WIDTHS) {
    await page.setViewportSize({ ...VIEWPORT, width });
    await settle(page);
  }
  const milliseconds = (1000 * ((await busySeconds()) - before)) / WIDTHS.length;
  return { milliseconds, ...(await drawn(page)) };
}
