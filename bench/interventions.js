// How well and how fast the methods for unknown interventions do on the built-in generator.
import { run } from "unmix";

/** @typedef {Omit<Extract<import("unmix").Data, { kind: "multi-node" }>, "kind">} World */

/** @type {Record<string, World>} */
const WORLDS = {
  "8 latents, soft, 1,000 rows": { latents: 8, interventions: "soft", rows: 1000 },
  "8 latents, 1% sensor noise": { latents: 8, sensorNoise: 0.01 },
  "8 latents, variance × 0.8": { latents: 8, varianceFactor: 0.8 },
  "8 latents, 100,000 rows": { latents: 8, rows: 100_000 },
  "16 latents": { latents: 16 },
  "20 latents": { latents: 20 },
  "5 quadratic latents": { latents: 5, mechanisms: "quadratic" },
  "5 sigmoid latents": { latents: 5, mechanisms: "sigmoid" },
};

/** @param {number[]} values */
const mean = (values) => Number((values.reduce((sum, value) => sum + value, 0) / values.length).toFixed(3));

/** Means over ten seeds of `umni` on 50 variables. SHD and MCC are those of the decided runs. */
export async function scoreWorlds() {
  const rows = [];
  for (const [world, settings] of Object.entries(WORLDS)) {
    const decided = [];
    const seconds = [];
    for (let seed = 7000; seed < 7010; seed++) {
      const start = performance.now();
      const { score, claim } = await run({
        version: 1,
        seed,
        data: { kind: "multi-node", observed: 50, ...settings },
        method: { name: "umni", interventions: settings.interventions ?? "hard" },
      });
      seconds.push((performance.now() - start) / 1000);
      if (claim !== "undecided" && score?.unmixing?.matched) decided.push(score.unmixing.matched);
    }
    const [SHD, MCC] = [mean(decided.map(({ graph }) => graph.shd)), mean(decided.map(({ mcc }) => mcc))];
    rows.push({ world, decided: decided.length, SHD, MCC, seconds: mean(seconds) });
  }
  return rows;
}
