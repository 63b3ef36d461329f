// How well and how fast `cauca` unmixes the built-in worlds.
import { run } from "unmix";

const SEEDS = [7000, 7001, 7002, 7003, 7004];
/** @type {Record<string, Omit<Extract<import("unmix").Data, { kind: "world" }>, "kind">>} */
const WORLDS = {
  "tanh, 3 layers": { mixing: "tanh", depth: 3 },
  couplings: { mixing: "coupling", depth: 3 },
  swirls: { mixing: "swirl", depth: 3 },
  "location-scale": { mechanisms: "location-scale" },
  "strong edges": { strength: 5 },
  "10 latents": { latents: 10 },
};

/** @param {number[]} values */
const median = (values) => Number(values.toSorted((a, b) => a - b)[values.length >> 1]?.toPrecision(3));

/** Medians over five seeds, with default options. The worlds are chains of 4 latents unless named. */
export async function scoreWorlds() {
  const rows = [];
  for (const [world, settings] of Object.entries(WORLDS)) {
    const [scores, seconds] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (const seed of SEEDS) {
      const start = performance.now();
      const { score } = await run({
        version: 1,
        seed,
        data: { kind: "world", latents: 4, ...settings },
        method: { name: "cauca" },
      });
      seconds.push((performance.now() - start) / 1000);
      scores.push(Number(score?.recovery?.mcc));
    }
    rows.push({
      world,
      MCC: median(scores),
      worst: Number(Math.min(...scores).toPrecision(3)),
      seconds: median(seconds),
    });
  }
  return rows;
}
