// The benchmarks behind the figures in docs/. Name some of steps, page, tables, fits, pairs, classical, flows, sources, trust, components and gpu to run only those.
import { cpSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { installPackages } from "./setup.js";
import { root, run } from "./shell.js";

const { bundle } = await import("./build.js");
const { launch, serve } = await import("./browser.js");
const wanted = (/** @type {string} */ name) => process.argv.length === 2 || process.argv.includes(name);
const browser = await launch();
console.log(`${cpus()[0]?.model}, Chromium ${browser.version()}, Node ${process.version}`);

if (wanted("steps")) {
  installPackages("bench/peers");
  await bundle("bench/peers/steps.ts", "target/bench", "steps.js", "es");
  const simd = "tfjs-backend-wasm-simd.wasm";
  cpSync(
    join(root, "bench/peers/node_modules/@tensorflow/tfjs-backend-wasm/dist", simd),
    join(root, "target/bench", simd),
  );
  const server = await serve("target/bench");
  const page = await browser.newPage();
  await page.goto(`${server.origin}/blank`);
  console.table(
    await page.evaluate(`import("${server.base}steps.js").then((bench) => bench.compareSteps())`),
  );
  await page.close();
  server.close();
}
if (wanted("page")) {
  const server = await serve();
  console.table(await (await import("../bench/page.js")).timePage(browser, server.site));
  server.close();
}
if (wanted("tables")) {
  run("cargo", "build", "--locked", "--release", "--target-dir", "target");
  const [server, { timeTables }] = await Promise.all([serve(), import("../bench/tables.js")]);
  console.table(await timeTables(browser, server.site, join(root, "target/release/unmix")));
  server.close();
}
await browser.close();
if (wanted("components")) {
  const { scoreWorlds, timePresets } = await import("../bench/components.js");
  console.table(await timePresets());
  console.table(await scoreWorlds());
}
if (wanted("gpu")) {
  const [server, withGpu] = await Promise.all([serve(), launch({ gpu: true })]);
  const { adapter, counts, times } = await (await import("../bench/gpu.js")).compareBackends(withGpu, server);
  console.log(`Adapter: ${adapter}`);
  console.table(counts);
  console.table(times);
  await withGpu.close();
  server.close();
}
if (wanted("fits")) {
  run("cargo", "build", "--locked", "--release", "--target-dir", "target");
  console.table(await (await import("../bench/fits.js")).timeFits(join(root, "target/release/unmix")));
}
if (wanted("pairs")) {
  const { compareStacks, scorePairs } = await import("../bench/pairs.js");
  console.table(await scorePairs());
  console.table(await compareStacks());
}
if (wanted("classical")) {
  const { scoreMethods, timeMethods } = await import("../bench/classical.js");
  console.table(await scoreMethods());
  console.table(await timeMethods());
}
if (wanted("flows")) {
  const { compareMethods, countFalseAlarms, scaleOrderFlow } = await import("../bench/flows.js");
  console.table(await compareMethods());
  console.table(await scaleOrderFlow());
  console.table(await countFalseAlarms());
}
if (wanted("sources")) {
  const { scoreMixtures, scoreApplications, timeRows, timeNetworkStep } = await import("../bench/sources.js");
  for (const bench of [scoreMixtures, scoreApplications, timeRows, timeNetworkStep])
    console.table(await bench());
}
if (wanted("interventions")) {
  const { repeatStudies, scoreWorlds } = await import("../bench/interventions.js");
  console.table(await scoreWorlds());
  await bundle("www/labs/interventions/studies.ts", "target/bench", "studies.mjs", "es");
  const studies = await import(pathToFileURL(join(root, "target/bench/studies.mjs")).href);
  for (const table of await repeatStudies(studies)) console.table(table);
}
if (wanted("trust")) {
  const { countDoubts, scoreSupport } = await import("../bench/trust.js");
  console.table(await countDoubts());
  console.table(await scoreSupport());
}
