// The benchmarks behind the figures in docs/. `npm run bench NAME [FILTER…]` runs one, and no name runs them all.
import { cpSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { markdown } from "../bench/markdown.js";
import { installPackages } from "./setup.js";
import { root, run } from "./shell.js";

/** @typedef {Record<string, unknown>[]} Table */

/** @type {Record<string, (filters: string[]) => Promise<unknown>>} */
const BENCHES = {
  matrix,
  sizes: async () => print(await inBrowser((await import("../bench/sizes.js")).measureDownloads)),
  steps,
  gpu,
  pairs: () => printEach("pairs", "scorePairs"),
  components: () => printEach("components", "scoreWorlds"),
  interventions: () => printEach("interventions", "scoreWorlds"),
  sources: () => printEach("sources", "scoreMixtures", "scoreApplications", "timeNetworkStep"),
  classical: () => printEach("classical", "scoreMethods", "timeMethods"),
  flows: () => printEach("flows", "compareMethods", "scaleOrderFlow", "countFalseAlarms"),
  trust: () => printEach("trust", "countDoubts", "scoreSupport"),
  results: async (filters) => (await import("../bench/results.js")).rerunStudies(filters),
};

const [name, ...filters] = process.argv.slice(2);
if (name && !Object.hasOwn(BENCHES, name)) {
  console.error(`There is no benchmark “${name}”. Choose from ${Object.keys(BENCHES).join(", ")}.`);
  process.exit(1);
}
const { bundle } = await import("./build.js");
const { launch, serve } = await import("./browser.js");
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n`);
for (const [key, bench] of Object.entries(BENCHES)) if (!name || key === name) await bench(filters);

/** @param {string[]} filters */
async function matrix(filters) {
  run("cargo", "build", "--locked", "--release", "--target-dir", "target");
  const program = join(root, "target/release/unmix");
  const { measureMatrix } = await import("../bench/matrix/index.js");
  const tables = await inBrowser((browser, server) => measureMatrix({ browser, server, program }, filters));
  for (const [title, rows] of Object.entries(tables)) console.log(`${title}\n\n${markdown(rows)}`);
}

async function steps() {
  installPackages("bench/peers");
  await bundle("bench/peers/steps.ts", "target/bench", "steps.js", "es");
  const simd = "tfjs-backend-wasm-simd.wasm";
  cpSync(
    join(root, "bench/peers/node_modules/@tensorflow/tfjs-backend-wasm/dist", simd),
    join(root, "target/bench", simd),
  );
  await inBrowser(
    async (browser, { origin, base }) => {
      const page = await browser.newPage();
      await page.goto(`${origin}/blank`);
      print(await page.evaluate(`import("${base}steps.js").then((bench) => bench.compareSteps())`));
    },
    { folder: "target/bench" },
  );
}

async function gpu() {
  const { compareBackends } = await import("../bench/gpu.js");
  const { adapter, counts, times } = await inBrowser(compareBackends, { gpu: true });
  console.log(`Adapter: ${adapter}\n`);
  print(counts);
  print(times);
}

/** @param {Table} table */
function print(table) {
  console.log(markdown(table));
}

/**
 * Prints the tables that some functions of a file in bench/ give.
 * @param {string} file
 * @param {string[]} functions
 */
async function printEach(file, ...functions) {
  const bench = await import(`../bench/${file}.js`);
  for (const name of functions) print(await bench[name]());
}

/**
 * @template Result
 * @param {(browser: import("playwright-core").Browser, server: Awaited<ReturnType<typeof serve>>) => Promise<Result>} work
 */
async function inBrowser(work, { folder = "dist", gpu = false } = {}) {
  const [browser, server] = await Promise.all([launch({ gpu }), serve(folder)]);
  console.log(`Chromium ${browser.version()}\n`);
  return work(browser, server).finally(() => Promise.all([browser.close(), server.close()]));
}
