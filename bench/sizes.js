// What each lab downloads, and the size of the whole site.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { link, presets } from "unmix";
import { siteFiles } from "../scripts/pages.js";
import { root } from "../scripts/shell.js";

const site = join(root, "dist/site");
const OPENING_PRESETS = ["cause-effect", "cauca", "umni", "lfoica", "order-flow"];

/** @param {Iterable<string>} files */
function kilobytes(files) {
  const sizes = [...files].map((file) => gzipSync(readFileSync(join(site, file)), { level: 9 }).length);
  return Math.round(sizes.reduce((sum, size) => sum + size) / 1000);
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {{ site: string }} server
 */
export async function measureDownloads(browser, server) {
  /** @param {string} name @param {import("unmix").LinkOptions} options */
  async function open(name, options) {
    const page = await browser.newPage({ serviceWorkers: "block" });
    const asked = new Set();
    page.on("request", (request) => {
      if (request.url().startsWith(server.site))
        asked.add(request.url().slice(server.site.length) || "index.html");
    });
    await page.goto(
      server.site + (await link(/** @type {import("unmix").Experiment} */ (presets[name]), options)),
    );
    await page.locator('unmix-lab[data-state="done"]').waitFor();
    await page.close();
    return kilobytes(asked);
  }

  const rows = [];
  for (const name of OPENING_PRESETS) {
    const [alone, withTables] = [await open(name, { controls: ["run"] }), await open(name, {})];
    rows.push({ Opening: `\`${name}\``, "For its result": alone, "With the table reader": withTables });
  }
  const whole = kilobytes(siteFiles());
  return [...rows, { Opening: "The whole site", "For its result": "", "With the table reader": whole }];
}
