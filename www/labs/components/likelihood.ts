import { lineY, ruleY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import type { Scene } from "../../desk/player.js";
import type { Restart } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { lossRange } from "../../plots/losses.js";
import { plane } from "../../plots/plane.js";
import { fixed } from "../../ui/format.js";
import type { Picture } from "./types.js";

/** Each restart's held-out likelihood as it trains, under that of the truth. */
export function likelihoodPanel({ view, report }: Scene<Picture>): TemplateResult {
  const { restarts, recovery, stage } = view;
  const truth = recovery?.ceiling;
  const fit = recovery?.logLikelihood ?? report?.components?.logLikelihood;
  const recipe = () => {
    const curves = restarts.map(({ losses }) => losses.validation);
    // The fit's own level gives the axis a scale before there is any curve.
    const levels = [truth, fit].flatMap((level) => (level === undefined ? [] : [Float64Array.of(-level)]));
    const [low, high] = lossRange([...curves, ...levels]);
    const lastStep = Math.max(5, ...restarts.map(({ losses }) => losses.steps.at(-1) ?? 0));
    return plane(
      { label: "step", domain: [0, lastStep] },
      { label: "log-likelihood per row", domain: [-high, -low] },
      [
        truth === undefined ? undefined : ruleY([truth], { stroke: "var(--ink)", strokeDasharray: "5 4" }),
        restarts.filter(({ leads }) => !leads).map(line),
        restarts.filter(({ leads }) => leads).map(line),
      ],
    );
  };
  const caption = html`<span class="legend">
      <span style="color: var(--forward)">━ Restart on show</span>
      ${restarts.length > 1 ? html`<span>─ Other restarts</span>` : nothing}
      ${recovery ? html`<span style="color: var(--ink)">╌ Truth</span>` : nothing}
    </span> On held-out rows; higher is better. ${report ? nothing : `${stage}…`}`;
  return html`<section class="card panel" data-panel="training"><h3>Likelihood</h3>
    ${figure(recipe, { caption, description: "Held-out log-likelihood by training step, for each restart.", height: recovery ? 320 : 220 })}
    <dl class="scores">
      <dt>The fit, nats per row</dt><dd>${fit === undefined ? "–" : fixed(fit, 3)}</dd>
      ${recovery ? html`<dt>The truth, on the same rows</dt><dd>${fixed(recovery.trueLogLikelihood, 3)}</dd>` : nothing}
    </dl>
  </section>`;
}

function line({ losses: { steps, validation }, leads }: Restart) {
  const style = leads
    ? { stroke: "var(--forward)", strokeWidth: 2.2 }
    : { stroke: "var(--muted)", strokeWidth: 1 };
  return lineY(
    validation.map((loss) => -loss),
    { x: steps, ...style },
  );
}
