// WebGPU against the CPU, in Chromium. These fail rather than skip if there is no adapter.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { link, presets, run } from "unmix";
import { launch, openPackage, openPage, reach, serve } from "./harness.js";

const [server, browser] = await Promise.all([serve(), launch({ gpu: true })]);
after(() => Promise.all([browser.close(), server.close()]));

// 333 rows leave partial tiles on both back ends.
const small = (method) => ({ version: 1, seed: 4, data: { kind: "pair", rows: 333 }, method });
const unmixing = (options) => ({
  ...small({ name: "cauca", restarts: 1, ...options }),
  data: { kind: "world", latents: 2, rows: 333 },
});
const graph = (method) => ({ ...small(method), data: { kind: "graph", nodes: 3, rows: 333 } });
const STACKS = small({ name: "realnvp", layers: 3, steps: 40 });
const SHORT_RUNS = [
  graph({ name: "gran-dag", steps: 12 }),
  graph({ name: "notears-mlp", steps: 8 }),
  small({ name: "carefl", epochs: 14 }),
  STACKS,
  small({ name: "realnvp", layers: 1, width: 61, base: "gaussian", steps: 4 }),
  unmixing({ encoder: "linear", effort: 0.2, mechanisms: "linear-gaussian" }),
  unmixing({
    encoder: "published",
    mechanisms: "nonparametric",
    published: { layers: 2, width: 8, batch: 70, steps: 15 },
  }),
  // Wider than one block of a tiled product, and no multiple of its depth or of a patch.
  unmixing({
    encoder: "published",
    mechanisms: "linear-gaussian",
    published: { layers: 1, width: 133, blocks: 1, batch: 45, steps: 2 },
  }),
];
const losses = ({ evidence, components }) =>
  evidence?.models.map(({ loss }) => loss) ?? (components ? [components.logLikelihood] : []);

function assertClose(actual, expected, tolerance, what) {
  assert.equal(actual.length, expected.length);
  const gap = Math.max(...actual.map((value, index) => Math.abs(value - expected[index])));
  assert.ok(gap < tolerance, `${what} differ by ${gap}`);
}

/** The package's page, with `patch` run in its worker before anything else. */
async function openPatched(patch) {
  const page = await openPackage(browser, server);
  await page.evaluate((source) => {
    globalThis.Worker = class extends Worker {
      constructor(address) {
        super(address.replace(",", `,${encodeURIComponent(`(${source})();`)}`));
        globalThis.worker = this;
      }
    };
  }, patch.toString());
  return page;
}

const runIn = (page, experiment) => page.evaluate((experiment) => unmix.run(experiment), experiment);

for (const experiment of SHORT_RUNS) {
  test(`${JSON.stringify(experiment.method)}: loss, gradients and training agree with the CPU`, async () => {
    const page = await openPackage(browser, server);
    const trace = (backend) =>
      page.evaluate(
        async (experiment) => {
          const session = await unmix.Session.start(experiment);
          const before = await session.probe();
          while (!(await session.advance()).done);
          return { probes: [...before, ...(await session.probe())], report: await session.report() };
        },
        { ...experiment, backend },
      );
    const [cpu, gpu] = [await trace("cpu"), await trace("gpu")];
    assert.equal(gpu.report.backend.kind, "gpu");
    for (const [index, expected] of cpu.probes.entries()) {
      const actual = gpu.probes[index];
      assert.ok(expected.gradient.some((slope) => Math.abs(slope) > 0.01));
      assertClose([actual.loss], [expected.loss], 1e-4, "losses");
      assertClose(actual.parameters, expected.parameters, 2e-3, "parameters");
      assertClose(actual.gradient, expected.gradient, 2e-3, "gradients");
    }
    assertClose(losses(gpu.report), losses(cpu.report), 1e-3, "held-out losses");
    assert.deepEqual(gpu.report.edges, cpu.report.edges);
  });
}

// Longer runs of so deep a flow part ways by rounding alone.
test("the fast encoder's first round agrees with the CPU", async () => {
  const page = await openPackage(browser, server);
  const firstRound = (backend) =>
    page.evaluate(
      async (experiment) => {
        const session = await unmix.Session.start(experiment);
        const [before] = await session.probe();
        const { backend } = await session.advance();
        return { before, after: (await session.probe())[0], backend: backend.kind };
      },
      { ...unmixing({}), backend },
    );
  const [cpu, gpu] = [await firstRound("cpu"), await firstRound("gpu")];
  assert.equal(gpu.backend, "gpu");
  assertClose([gpu.before.loss], [cpu.before.loss], 1e-4, "losses");
  assertClose(gpu.before.gradient, cpu.before.gradient, 2e-3, "gradients");
  assert.ok(cpu.after.parameters.some((value, at) => Math.abs(value - cpu.before.parameters[at]) > 0.05));
  assertClose(gpu.after.parameters, cpu.after.parameters, 2e-3, "parameters");
});

test("a batch that outgrows the device's largest buffer takes several passes", async () => {
  const page = await openPatched(() => {
    Object.defineProperty(GPUSupportedLimits.prototype, "maxStorageBufferBindingSize", { value: 4 });
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...args) {
      postMessage({ dispatched: true });
      return dispatchWorkgroups.apply(this, args);
    };
  });
  const train = (backend) =>
    page.evaluate(
      async (experiment) => {
        const session = await unmix.Session.start(experiment);
        let dispatches = 0;
        worker.addEventListener("message", ({ data }) => (dispatches += data.dispatched ? 1 : 0));
        while (!(await session.advance()).done);
        return { dispatches, ...(await session.probe())[0] };
      },
      {
        version: 1,
        backend,
        data: { kind: "overcomplete", rows: 300 },
        method: { name: "lfoica-mlp", sources: 3, start: "random", steps: 3, batch: 70, width: 4 },
      },
    );
  const [cpu, gpu] = [await train("cpu"), await train("gpu")];
  // Three steps of three tiles, each for the batch's mean and then for the gradient.
  assert.equal(gpu.dispatches, 3 * 3 * 2 * 2);
  assertClose([gpu.loss], [cpu.loss], 1e-4, "losses");
  assertClose(gpu.parameters, cpu.parameters, 2e-3, "parameters");
  assertClose(gpu.gradient, cpu.gradient, 2e-3, "gradients");
});

test("the GPU is read once per round of steps, not once per step", async () => {
  const page = await openPatched(() => {
    const { mapAsync } = GPUBuffer.prototype;
    GPUBuffer.prototype.mapAsync = function (...args) {
      postMessage({ readBack: true });
      return mapAsync.apply(this, args);
    };
  });
  const { reads, steps } = await page.evaluate(async (experiment) => {
    await unmix.link(experiment);
    let reads = 0;
    worker.addEventListener("message", ({ data }) => (reads += data.readBack ? 1 : 0));
    const { steps } = await unmix.run({ ...experiment, backend: "gpu" });
    return { reads, steps };
  }, STACKS);
  assert.deepEqual({ reads, steps }, { reads: 6, steps: 120 });
});

test("a lost device resumes on the CPU from its checkpoint", async () => {
  const page = await openPatched(() => {
    const { createCommandEncoder } = GPUDevice.prototype;
    let submissions = 0;
    GPUDevice.prototype.createCommandEncoder = function (...args) {
      if (++submissions === 5) this.destroy();
      return createCommandEncoder.apply(this, args);
    };
  });
  const experiment = { ...STACKS, backend: "gpu" };
  const report = await runIn(page, experiment);
  assert.equal(report.backend.kind, "cpu");
  assert.ok(report.notices.some(({ code }) => code === "gpu-lost"));
  assertClose(losses(report), losses(await run(STACKS)), 1e-3, "held-out losses");
  assert.equal((await runIn(page, experiment)).backend.kind, "gpu");
});

const asSoftware = () =>
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: true });
const asHardware = () =>
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
const backendAtStart = (page, experiment) =>
  page.evaluate(async (experiment) => (await unmix.Session.start(experiment)).status.backend, experiment);

test("auto waits for a GPU only in a long fit, never takes a software one, and times a hardware one", async () => {
  const wide = (steps) => ({
    ...small({ name: "lfoica-mlp", sources: 4, start: "random", batch: 512, steps }),
    data: { kind: "overcomplete", rows: 300 },
  });
  const software = await backendAtStart(await openPatched(asSoftware), wide(20_000));
  assert.equal(software.kind, "cpu");
  assert.match(software.reason, /software/);

  const page = await openPatched(asHardware);
  assert.match((await backendAtStart(page, STACKS)).reason, /too small/);
  assert.match((await backendAtStart(page, wide(10))).reason, /too short/);
  const { kind, reason } = await backendAtStart(page, wide(20_000));
  const [onCpu, onGpu] = reason.match(/[\d.]+(?= ms)/g).map(Number);
  assert.ok(kind === "gpu" ? onGpu <= onCpu : onCpu <= onGpu, reason);
});

test("auto begins a middling fit on the CPU, and moves it to a GPU that proves faster", async () => {
  // This clock stops once the GPU has work, so that its trial takes no time.
  const page = await openPatched(() => {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
    let [now, tick] = [0, 1];
    performance.now = () => (now += tick);
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...args) {
      tick = 0;
      return dispatchWorkgroups.apply(this, args);
    };
  });
  const [first, last] = await page.evaluate(
    async (experiment) => {
      const session = await unmix.Session.start(experiment);
      const first = (await session.advance()).backend;
      while (session.status.backend.kind === "cpu" && !(await session.advance()).done) {
        await new Promise((resume) => setTimeout(resume, 100));
      }
      return [first, (await session.advance()).backend];
    },
    {
      ...small({ name: "notears-mlp", width: 64, steps: 600 }),
      data: { kind: "graph", nodes: 5, rows: 2500 },
    },
  );
  assert.deepEqual([first.kind, last.kind], ["cpu", "gpu"]);
});

test("a link runs to the end on WebGPU in a sandboxed cross-origin frame", async () => {
  const host = await serve();
  const page = await openPage(browser, `${host.origin}/blank`);
  const fragment = await link({ ...presets.carefl, backend: "gpu" }, { embed: true });
  await page.setContent(
    `<iframe sandbox="allow-scripts" width="900" height="800" src="${server.site}${fragment}"></iframe>`,
  );
  const frame = page.frameLocator("iframe");
  const { backend } = await reach(frame, "done").finally(host.close);
  assert.equal(backend, "gpu");
  assert.match(await frame.locator(".sentence").innerText(), /favour “x causes y”/);
  assert.ok(await frame.locator("header").isHidden());
  assert.deepEqual(page.errors, []);
});
