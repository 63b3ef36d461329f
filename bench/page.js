// Times the page as a visitor meets it: first plot, verdict, and the longest block of the main thread.
import { link, presets } from "unmix";

const REPEATS = 3;

/** Runs in the page before its own scripts. */
function watch() {
  const times = { plot: 0, done: 0, longest: 0 };
  Object.assign(globalThis, { times });
  new PerformanceObserver((tasks) => {
    times.longest = Math.max(times.longest, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask", buffered: true });
  setInterval(() => {
    const lab = document.querySelector("unmix-lab");
    if (lab?.shadowRoot?.querySelector("unmix-figure svg")) times.plot ||= performance.now();
    if (lab?.hasAttribute("data-digest")) times.done ||= performance.now();
  }, 5);
}

/**
 * The worst of a few cold loads of each method's preset.
 * @param {import("playwright-core").Browser} browser
 * @param {string} site
 */
export async function timePage(browser, site) {
  const rows = [];
  for (const [preset, experiment] of Object.entries(presets).filter(
    ([name, { method }]) => name === method.name || name === "realnvp-moons",
  )) {
    /** @type {Record<string, number>[]} */
    const loads = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
      await page.addInitScript(watch);
      await page.goto(site + (await link(experiment)));
      await page.waitForFunction("times.done", null, { polling: 200 });
      await page.waitForTimeout(300);
      loads.push(await page.evaluate("times"));
      await page.close();
    }
    const worst = (/** @type {string} */ key) =>
      Math.round(Math.max(...loads.map((times) => times[key] ?? 0)));
    rows.push({
      preset,
      "first plot ms": worst("plot"),
      "verdict ms": worst("done"),
      "longest block ms": worst("longest") || "under 50",
    });
  }
  return rows;
}
