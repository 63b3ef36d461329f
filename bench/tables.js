// Times the loading of large CSV files through the package, the command line and the page.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @type {[name: string, rows: number, columns: number, delimiter: string, cell: (value: number) => string][]} */
const FILES = [
  ["six decimals", 1_050_000, 10, ",", (value) => value.toFixed(6)],
  ["decimal commas", 1_050_000, 10, ";", (value) => value.toFixed(6).replace(".", ",")],
  ["full precision", 510_000, 10, ",", String],
  ["single digits", 1_000_000, 50, ",", (value) => String(Math.floor(5 + 5 * value))],
  ["six decimals, 50 million cells", 1_000_000, 50, ",", (value) => value.toFixed(6)],
];

/** Runs in a process of its own, whose peak memory is then that of one file. */
const PACKAGE = `
  import { openAsBlob } from "node:fs";
  import { describeTable, run } from "unmix";
  await describeTable("a\\n1");
  const bytes = await openAsBlob(process.argv[1]);
  const cpu = ({ user, system } = process.cpuUsage()) => (user + system) / 1000;
  const began = cpu();
  await describeTable(bytes);
  const loaded = cpu();
  await run({ version: 1, data: { kind: "csv", bytes, select: [0, 1] }, method: { name: "cause-effect" } });
  console.log(JSON.stringify([loaded - began, cpu() - loaded, process.resourceUsage().maxRSS]));`;

/**
 * @param {string} path
 * @param {(typeof FILES)[number]} file
 */
function write(path, [, rows, columns, delimiter, cell]) {
  const line = (/** @type {(at: number) => string} */ field) =>
    `${Array.from({ length: columns }, (_, at) => field(at)).join(delimiter)}\n`;
  writeFileSync(
    path,
    line((at) => `x${at}`),
  );
  const block = Array.from({ length: 10_000 }, () => line(() => cell(2 * Math.random() - 1))).join("");
  for (let written = 0; written < rows; written += 10_000) appendFileSync(path, block);
}

/**
 * From choosing the file to its preview, and the longest block of the main thread on the way.
 * @param {import("playwright-core").Page} page
 * @param {string} path
 */
async function timePreview(page, path) {
  await page.locator("unmix-lab[data-digest]").waitFor();
  await page.evaluate(`{
    globalThis.longest = 0;
    const note = (tasks) => (longest = Math.max(longest, ...tasks.getEntries().map(({ duration }) => duration)));
    new PerformanceObserver(note).observe({ type: "longtask" });
  }`);
  const began = performance.now();
  await page.locator(".picker input").setInputFiles(path);
  await page.waitForFunction(
    `document.querySelector("unmix-lab").shadowRoot.querySelector("unmix-table svg")`,
  );
  return {
    "page ms": Math.round(performance.now() - began),
    "longest block ms": (await page.evaluate("longest")) || "under 50",
  };
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} site
 * @param {string} command
 */
export async function timeTables(browser, site, command) {
  const folder = mkdtempSync(join(tmpdir(), "unmix-"));
  const rows = [];
  const path = join(folder, "table.csv");
  try {
    for (const file of FILES) {
      write(path, file);
      const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", PACKAGE, path]);
      const [load, fit, kilobytes] = JSON.parse(String(printed));
      const began = performance.now();
      execFileSync(command, ["describe", path]);
      const native = performance.now() - began;
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
      await page.goto(site);
      rows.push({
        file: file[0],
        MB: Math.round(statSync(path).size / 1e6),
        "command ms": Math.round(native),
        "package CPU ms": Math.round(load),
        "then a pair fit CPU ms": Math.round(fit),
        "package peak MB": Math.round(kilobytes / 1024),
        ...(await timePreview(page, path)),
      });
      await page.close();
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return rows;
}
