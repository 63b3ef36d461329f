// Times one training step of the same flow in Unmix, jax-js and TensorFlow.js. It runs in the browser.
import { type Experiment, link, type Probe, presets, readLink, run, Session } from "../../www/api/index.js";
import { jaxPeer } from "./jax.js";
import { type Model, modelFrom, type Peer } from "./model.js";
import { tensorflowPeer } from "./tensorflow.js";

const REPEATS = 5;
const LARGE: Experiment = {
  version: 1,
  data: { kind: "moons", rows: 5120 },
  method: { name: "realnvp", width: 64, batch: 1024, steps: 20 },
};

/** The best of several timings of `work`, which gives the steps that it took. The first warms up. */
async function microsecondsPerStep(work: () => Promise<number>): Promise<number> {
  const timings = [];
  for (let repeat = 0; repeat <= REPEATS; repeat++) {
    const start = performance.now();
    const steps = await work();
    timings.push((1000 * (performance.now() - start)) / steps);
  }
  return Math.min(...timings.slice(1));
}

async function timePeer(peer: Peer, expectedLoss: number): Promise<number> {
  const loss = await peer.train(1);
  if (!(Math.abs(loss - expectedLoss) < 1e-3))
    throw new Error(`Not the same model: loss ${loss}, not ${expectedLoss}.`);
  return microsecondsPerStep(async () => {
    let steps = 0;
    for (const end = performance.now() + 400; performance.now() < end; steps += 5) await peer.train(5);
    return steps;
  });
}

async function compare(name: string, given: Experiment): Promise<Record<string, string | number>> {
  const { experiment } = await readLink(await link({ ...given, backend: "cpu" }));
  const session = await Session.start(experiment);
  // A trained flow, since every untrained one has the same loss.
  await session.advance({ milliseconds: Number.POSITIVE_INFINITY });
  const probe = (await session.probe())[0] as Probe;
  await session.close();
  const model = modelFrom(experiment.method as Model["method"], probe);

  // Unmix's time is that of whole runs, so it alone also pays for batching, validation and the report.
  const unmix = await microsecondsPerStep(async () => (await run(experiment)).steps);
  const jax = await timePeer(await jaxPeer(model, 1e-4), probe.loss);
  const tensorflow = await timePeer(await tensorflowPeer(model, 1e-4), probe.loss);
  return {
    model: name,
    parameters: probe.parameters.length,
    batch: probe.rows.length / 2,
    "Unmix µs": Math.round(unmix),
    "jax-js µs": Math.round(jax),
    "TensorFlow.js µs": Math.round(tensorflow),
    "speed-up": Number((Math.min(jax, tensorflow) / unmix).toFixed(1)),
  };
}

export async function compareSteps(): Promise<Record<string, string | number>[]> {
  const neural = Object.entries(presets).filter(([, { method }]) =>
    ["carefl", "realnvp"].includes(method.name),
  );
  const rows = [];
  for (const [name, experiment] of [...neural, ["large (not a preset)", LARGE] as const]) {
    rows.push(await compare(name, experiment));
  }
  return rows;
}
