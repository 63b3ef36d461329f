// What a training step asks of WebGPU, and whole fits on one core, on the GPU and under `auto`.

/** @typedef {import("unmix").Experiment} Experiment */
/** @typedef {{ steps: number, experiment: Experiment }} Workload */

/** The learned scores take 150 rounds of this many steps, and have no option for fewer. */
const SCORE_ROUND = 40;

/**
 * A software adapter would take hours over the large sizes, so it gets small ones.
 * @param {boolean} isLarge
 * @returns {Record<string, Workload>}
 */
function workloads(isLarge) {
  /** @type {(large: number, small: number) => number} */
  const size = (large, small) => (isLarge ? large : small);
  const [flow, stack, mmd, graph] = [size(200, 24), size(300, 20), size(1000, 25), size(2000, 50)];
  const [layers, width, batch] = [size(12, 1), size(128, 32), size(4096, 64)];
  const published = { layers, width, blocks: 3, batch, learningRate: 0.0005, steps: flow };
  const nodes = /** @type {const} */ ({ kind: "graph", nodes: size(30, 3), rows: size(5000, 100) });
  /** @type {(steps: number, data: Experiment["data"], method: Experiment["method"]) => Workload} */
  const workload = (steps, data, method) => ({ steps, experiment: { version: 1, data, method } });
  return {
    "cauca, published": workload(
      flow,
      { kind: "world", latents: 4 },
      { name: "cauca", encoder: "published", mechanisms: "linear-gaussian", restarts: 1, published },
    ),
    // It trains three stacks.
    realnvp: workload(
      3 * stack,
      { kind: "moons", rows: size(10_240, 80) },
      { name: "realnvp", layers, width: 64, batch: size(2048, 64), steps: stack },
    ),
    "lfoica-mlp": workload(
      mmd,
      { kind: "overcomplete", sensors: 5, sources: 10 },
      { name: "lfoica-mlp", sources: 10, start: "random", width: 64, batch, steps: mmd },
    ),
    "umni-paper, learned": workload(
      size(150, 2) * SCORE_ROUND,
      { kind: "multi-node", latents: size(8, 2), observed: size(16, 3), rows: 2000 },
      { name: "umni-paper", scores: "learned" },
    ),
    "gran-dag": workload(graph, nodes, { name: "gran-dag", width: size(64, 32), batch, steps: graph }),
    "notears-mlp": workload(graph / 10, nodes, {
      name: "notears-mlp",
      width: size(64, 32),
      steps: graph / 10,
    }),
  };
}

/** Runs in the package's worker, and posts its tally with every read-back. */
function countCalls() {
  const calls = { dispatches: 0, submissions: 0, writes: 0, "read-backs": 0 };
  /** @type {(type: string, method: string, name: keyof typeof calls) => void} */
  const count = (type, method, name) => {
    const { prototype } = Reflect.get(globalThis, type);
    const original = prototype[method];
    prototype[method] = function (/** @type {unknown[]} */ ...given) {
      calls[name]++;
      if (name === "read-backs") postMessage({ calls });
      return original.apply(this, given);
    };
  };
  count("GPUComputePassEncoder", "dispatchWorkgroups", "dispatches");
  count("GPUQueue", "submit", "submissions");
  count("GPUQueue", "writeBuffer", "writes");
  count("GPUBuffer", "mapAsync", "read-backs");
}

/**
 * Runs in a fresh page, so that the time includes opening the device and compiling.
 * @param {{ address: string, counter: string, json: string, rounds: number }} task
 */
async function timeFit({ address, counter, json, rounds }) {
  /** @type {Experiment} */
  const experiment = JSON.parse(json);
  /** @type {Record<string, number>} */
  let calls = {};
  globalThis.Worker = class extends Worker {
    constructor(/** @type {string | URL} */ source) {
      super(String(source).replace(",", `,${encodeURIComponent(`(${counter})();`)}`));
      this.addEventListener("message", ({ data }) => (calls = data.calls ?? calls));
    }
  };
  const { Session, link } = /** @type {typeof import("unmix")} */ (await import(address));
  // This starts the worker.
  await link(experiment);
  const start = performance.now();
  const session = await Session.start(experiment, { workers: 1 });
  const isCutShort = experiment.method.name === "umni-paper";
  while (!(await session.advance({ milliseconds: isCutShort ? 0 : 50 })).done) {
    const view = isCutShort && (await session.view());
    if (view && "scoreLosses" in view && view.scoreLosses.length >= rounds) break;
  }
  return { seconds: (performance.now() - start) / 1000, ran: session.status.backend.kind, calls };
}

/** @param {number} value */
const rounded = (value) => Number(value.toPrecision(3));

/**
 * @param {import("playwright-core").Browser} browser
 * @param {{ origin: string, base: string }} server
 */
export async function compareBackends(browser, { origin, base }) {
  /** @type {<T>(use: (page: import("playwright-core").Page) => Promise<T>) => Promise<T>} */
  const inFreshPage = async (use) => {
    const page = await browser.newPage();
    await page.goto(`${origin}/blank`);
    return use(page).finally(() => page.close());
  };
  const adapter = await inFreshPage((page) =>
    page.evaluate(async () => {
      const info = (await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }))?.info;
      return info && { name: `${info.vendor} ${info.architecture}`, isSoftware: info.isFallbackAdapter };
    }),
  );
  if (!adapter) throw new Error("Chromium has no WebGPU adapter here.");

  const counts = [];
  const times = [];
  for (const [workload, { steps, experiment }] of Object.entries(workloads(!adapter.isSoftware))) {
    const task = {
      address: `${base}package/index.js`,
      counter: `${countCalls}`,
      rounds: steps / SCORE_ROUND,
    };
    const time = (/** @type {"cpu" | "gpu" | "auto"} */ backend) =>
      inFreshPage((page) =>
        page.evaluate(timeFit, { ...task, json: JSON.stringify({ ...experiment, backend }) }),
      );
    const [cpu, gpu, auto] = [await time("cpu"), await time("gpu"), await time("auto")];
    if (gpu.ran !== "gpu") throw new Error(`The GPU was lost during ${workload}.`);
    const perStep = Object.entries(gpu.calls).map(([name, count]) => [name, rounded(count / steps)]);
    counts.push({ workload, steps, ...Object.fromEntries(perStep) });
    times.push({
      workload,
      "CPU s": rounded(cpu.seconds),
      "GPU s": rounded(gpu.seconds),
      "speed-up": rounded(cpu.seconds / gpu.seconds),
      "auto took": auto.ran,
      "auto / better": rounded(auto.seconds / Math.min(cpu.seconds, gpu.seconds)),
    });
  }
  const kind = adapter.isSoftware ? "software: small sizes, and the times say nothing of a GPU" : "hardware";
  return { adapter: `${adapter.name} (${kind})`, counts, times };
}
