// The spectrum that counts the latents, and the loss of the classifier that learns scores.
import { dot, lineY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import type { Numbers } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { lossRange } from "../../plots/losses.js";
import { plane } from "../../plots/plane.js";
import { fixed, number } from "../../ui/format.js";
import type { Picture } from "./types.js";

/** Where eigenvalues of zero stand on the logarithmic scale. */
const FLOOR = 1e-4;
const HEIGHT = 190;

export function dimensionPanels(view: Picture): TemplateResult {
  return html`<div class="halves">
    ${spectrumPanel(view)} ${view.scoreLosses.length ? lossPanel(view.scoreLosses) : nothing}
  </div>`;
}

function spectrumPanel({ spectrum, stages }: Picture): TemplateResult {
  const count = stages[0]?.latents.length ?? 0;
  const points = Array.from(spectrum, (value, at) => [at + 1, Math.max(value, FLOOR)]);
  const recipe = () => {
    const options = plane(
      { label: "position, largest first", domain: [0.5, spectrum.length + 0.5] },
      { label: "eigenvalue", domain: [FLOOR / 2, 2 * (spectrum[0] ?? 1)] },
      [
        dot(points.slice(0, count), { r: 4.5, fill: "var(--forward)" }),
        dot(points.slice(count), { r: 2.5, stroke: "var(--points)", strokeWidth: 1 }),
      ],
    );
    const ticks = [FLOOR, 0.01, 1, 100].filter((tick) => tick < 2 * (spectrum[0] ?? 1));
    const tickFormat = (tick: number) => `${tick === FLOOR ? "≤" : ""}${number(tick)}`;
    return {
      ...options,
      marginLeft: 72,
      x: { ...options.x, tickFormat: (tick: number) => (Number.isInteger(tick) ? String(tick) : "") },
      y: { ...options.y, type: "log" as const, ticks, tickFormat },
    };
  };
  const leading = Array.from(spectrum.slice(0, count + 2), (value) => fixed(value, 4));
  return html`<section class="card panel" data-panel="count"><h3>How many latents?</h3>
    ${figure(recipe, {
      caption: `Each latent lifts one eigenvalue of the variables’ correlations above the noise. ${count ? `The ${count} filled ones are kept.` : ""}`,
      description: `The largest of ${spectrum.length} eigenvalues: ${leading.join(", ")}.`,
      height: HEIGHT,
    })}
  </section>`;
}

function lossPanel(losses: Numbers): TemplateResult {
  const recipe = () =>
    plane(
      { label: "round", domain: [0, Math.max(5, losses.length)] },
      { label: "loss per row", domain: lossRange([losses]) },
      [lineY(losses, { x: (_, at) => at + 1, stroke: "var(--forward)", strokeWidth: 2 })],
    );
  return html`<section class="card panel" data-panel="training"><h3>Learning the scores</h3>
    ${figure(recipe, {
      caption:
        "A classifier learns to tell the environments apart. The slopes of its log odds are the score differences.",
      description: `The classifier’s loss goes from ${fixed(losses[0] ?? 0, 3)} to ${fixed(losses.at(-1) ?? 0, 3)} in ${losses.length} rounds.`,
      height: HEIGHT,
    })}
  </section>`;
}
