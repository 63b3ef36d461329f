import { areaY, lineY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Scene } from "../../desk/player.js";
import type { MechanismCurve, MechanismSummary, Mechanisms } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { extent, plane } from "../../plots/plane.js";
import { courseOf } from "../../plots/words.js";
import { select } from "../../ui/controls.js";
import { fixed, shorten } from "../../ui/format.js";
import { hat } from "../../ui/names.js";
import { Part } from "../../ui/part.js";
import { FAMILIES } from "./method-controls.js";
import type { Picture } from "./types.js";

/** With more edges than this, one latent's mechanisms are shown at a time. */
const MOST_CURVES = 6;

/** The learned mechanisms: over the true ones where those are known, and as equations once the fit is done. */
@customElement("unmix-mechanisms")
export class MechanismsPanel extends Part {
  @property({ attribute: false }) scene!: Scene<Picture>;
  @state() private chosen?: string;

  protected override render(): TemplateResult {
    const { view, report } = this.scene;
    const curves = view.recovery?.mechanisms ?? [];
    const isCrowded = curves.length > MOST_CURVES;
    const chosen = view.latents.find((name) => name === this.chosen) ?? curves[0]?.latent;
    const isShown = ({ latent }: { latent: string }) => !isCrowded || latent === chosen;
    const choices = view.latents.map((name) => [name, name] as const);
    const shown = curves.filter(isShown);
    const findings = report?.components;
    return html`<h3>Learned mechanisms</h3>
      <div class="figures">
        ${isCrowded ? select("Mechanisms of", choices, chosen, (name) => (this.chosen = name)) : nothing}
        <div class="wide ${shown.length ? "two-thirds" : ""}">
          ${shown.length ? curveFigures(shown) : nothing}
          ${findings ? equations(findings.family, findings.mechanisms.filter(isShown), view.environments[0]) : nothing}
        </div>
      </div>`;
  }
}

function curveFigures(curves: MechanismCurve[]): TemplateResult {
  return html`<div>
    <div class="curves">${curves.map(curveFigure)}</div>
    <p class="hint">
      <span class="legend"><span style="color: var(--forward)">━ Learned</span><span style="color: var(--ink)">╌ True</span></span>
      Each latent against one parent, with nothing intervened on: its median, and a band that holds 68% of it.
    </p>
  </div>`;
}

function curveFigure({ latent, parent, at, truth, learned }: MechanismCurve): TemplateResult {
  const recipe = () => {
    const dashed = { x: at, stroke: "var(--ink)", strokeDasharray: "5 4" };
    return plane(
      { label: parent, domain: [at[0] as number, at.at(-1) as number] },
      { label: latent, domain: extent(Float64Array.of(...truth.low, ...truth.high)) },
      [
        areaY(at, { x: at, y1: learned.low, y2: learned.high, fill: "var(--forward)", fillOpacity: 0.2 }),
        lineY(learned.median, { x: at, stroke: "var(--forward)", strokeWidth: 2.5 }),
        lineY(truth.median, dashed),
        [truth.low, truth.high].map((edge) => lineY(edge, { ...dashed, strokeWidth: 0.7 })),
      ],
    );
  };
  return figure(recipe, {
    caption: "",
    description: `${latent} against ${parent}. The learned median ${courseOf(learned.median)}, and the true one ${courseOf(truth.median)}.`,
    height: 200,
  });
}

function equations(
  family: Mechanisms,
  mechanisms: MechanismSummary[],
  observational?: string,
): TemplateResult {
  const place = ({ environment }: MechanismSummary) =>
    environment === observational ? "left alone" : `in environment ${shorten(environment, 16)}`;
  return html`<div>
    <ul class="equations">
      ${mechanisms.map((mechanism) => html`<li>${equation(mechanism)} <span class="hint">${place(mechanism)}</span></li>`)}
    </ul>
    <p class="hint">${FAMILIES[family]} mechanisms were fitted. Each line is the best linear summary of one, in the recovered latents’ own units.</p>
  </div>`;
}

function equation({ latent, parents, weights, intercept, spread }: MechanismSummary): string {
  const terms = parents.map((parent, index) => {
    const weight = weights[index] as number;
    return ` ${weight < 0 ? "−" : "+"} ${fixed(Math.abs(weight), 2)} ${hat(parent)}`;
  });
  return `${hat(latent)} ≈ ${fixed(intercept, 2)}${terms.join("")} ± ${fixed(spread, 2)}`;
}
