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

test("auto never takes a software adapter, and times a hardware one", async () => {
  const large = small({ name: "realnvp", width: 48, batch: 512, steps: 1 });
  const asSoftware = await openPatched(() => {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: true });
  });
  const { backend } = await runIn(asSoftware, large);
  assert.equal(backend.kind, "cpu");
  assert.match(backend.reason, /software/);

  const asHardware = await openPatched(() => {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
  });
  const { kind, reason } = (await runIn(asHardware, large)).backend;
  const [onCpu, onGpu] = reason.match(/[\d.]+(?= ms)/g).map(Number);
  assert.ok(kind === "gpu" ? onGpu <= onCpu : onCpu <= onGpu, reason);
  assert.match((await runIn(asHardware, STACKS)).backend.reason, /too small/);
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
