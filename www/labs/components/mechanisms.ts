import { areaY, lineY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { ComponentsFindings, MechanismCurve, MechanismSummary } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { extent, plane } from "../../plots/plane.js";
import { select } from "../../ui/controls.js";
import { fixed, shorten } from "../../ui/format.js";
import { Part } from "../../ui/part.js";
import type { Scene } from "../../ui/player.js";
import { FAMILIES } from "./method-controls.js";
import { hat } from "./names.js";
import type { Picture } from "./types.js";

/** With more edges than this, one latent's are shown at a time. */
const MOST_CURVES = 6;

/** The learned mechanisms: over the true ones where those are known, and as equations once the fit is done. */
@customElement("unmix-mechanisms")
export class MechanismsPanel extends Part {
  @property({ attribute: false }) scene!: Scene<Picture>;
  @state() private effect?: string;

  protected override render(): TemplateResult {
    const { view, report } = this.scene;
    const curves = view.recovery?.mechanisms ?? [];
    return html`<h3>Learned mechanisms</h3>
      ${curves.length ? this.#curves(curves) : nothing}
      ${report?.components ? equations(report.components, view.environments[0], !curves.length) : nothing}`;
  }

  #curves(curves: MechanismCurve[]): TemplateResult {
    const effects = [...new Set(curves.map(({ latent }) => latent))];
    const effect = effects.find((name) => name === this.effect) ?? effects[0];
    const isCrowded = curves.length > MOST_CURVES;
    const choices = effects.map((name) => [name, name] as const);
    return html`<p class="hint">
        <span class="legend"><span style="color: var(--forward)">━ Learned</span><span style="color: var(--ink)">╌ True</span></span>
        Each latent against one parent, with nothing intervened on: its median, and a band that holds 68% of it.
      </p>
      ${isCrowded ? html`<div class="figures">${select("Edges into", choices, effect, (name) => (this.effect = name))}</div>` : nothing}
      <div class="figures">${curves.filter(({ latent }) => !isCrowded || latent === effect).map(curveFigure)}</div>`;
  }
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
    caption: `${parent} → ${latent}`,
    description: `The learned and the true mechanism of ${latent}, against ${parent}.`,
    height: 190,
  });
}

function equations(
  { family, mechanisms }: ComponentsFindings,
  observational: string | undefined,
  isOpen: boolean,
): TemplateResult {
  const place = ({ environment }: MechanismSummary) =>
    environment === observational ? "left alone" : `in environment ${shorten(environment, 16)}`;
  return html`<details ?open=${isOpen}>
    <summary>As equations</summary>
    <p class="hint">Fitted family: ${FAMILIES[family]}. Each line is the best linear summary, in the recovered latents’ own units.</p>
    <ul class="equations">
      ${mechanisms.map((mechanism) => html`<li>${equation(mechanism)} <span class="hint">${place(mechanism)}</span></li>`)}
    </ul>
  </details>`;
}

function equation({ latent, parents, weights, intercept, spread }: MechanismSummary): string {
  const terms = parents.map((parent, index) => {
    const weight = weights[index] as number;
    return ` ${weight < 0 ? "−" : "+"} ${fixed(Math.abs(weight), 2)} ${hat(parent)}`;
  });
  return `${hat(latent)} ≈ ${fixed(intercept, 2)}${terms.join("")} ± ${fixed(spread, 2)}`;
}
