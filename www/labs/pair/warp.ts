import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { ModelView, Numbers, PairView } from "../../generated/unmix.js";
import { colorWheel } from "../../plots/colors.js";
import { figure } from "../../plots/figure.js";
import { cloud, plane, type Range } from "../../plots/plane.js";
import { Part } from "../../ui/part.js";
import { identity, type Side } from "./models.js";

type Stage = [Numbers, Numbers];

const DOMAIN: Range = [-4, 4];

/** The data on their way through each stack, with a slider that moves them layer by layer. */
@customElement("unmix-warp")
export class Warp extends Part {
  @property({ attribute: false }) view!: PairView;
  /** From 0 at the data to 1 at the noise. */
  @state() private depth = 1;

  protected override render(): TemplateResult {
    const layers = (this.view.models[0]?.density?.stages.length ?? 1) - 1;
    const layer = this.depth * layers;
    const place = this.depth === 0 ? "the data" : `layer ${Math.ceil(layer - 1e-9)} of ${layers}`;
    const move = ({ target }: Event) => (this.depth = (target as HTMLInputElement).valueAsNumber / layers);
    return html`<h3>From data to noise</h3>
      <p class="hint">Each layer moves one variable, by an amount that depends on the other. A flow that fits ends with a
        featureless blob. Points keep their colour along the way.</p>
      <label class="field"><span>Drag through the layers <b>${place}</b></span>
        <input type="range" aria-label="Layer" aria-valuetext=${place} max=${layers} step="0.125" .value=${String(layer)} @input=${move} />
      </label>
      <div class="figures">${this.view.models.map((model) => this.#stack(model, layer))}</div>`;
  }

  #stack(model: ModelView, layer: number): TemplateResult {
    const stages = model.density?.stages ?? [];
    const { label, color } = identity(this.view, model);
    const warped = (side: Side) => ({ label: `${this.view.variables[side]}, warped`, domain: DOMAIN });
    const recipe = () => {
      const points = between(
        stages[Math.floor(layer)] as Stage,
        stages[Math.ceil(layer)] as Stage,
        layer % 1,
      );
      const marks = [cloud(...points, { color: colorWheel(...(stages[0] as Stage)), opacity: 0.9 })];
      return plane(warped(0), warped(1), marks);
    };
    return figure(recipe, {
      caption: html`<b style="color: ${color}">${label}</b>`,
      description: `The data, warped by the ${label} stack.`,
      height: 250,
    });
  }
}

function between(from: Stage, to: Stage, share: number): Stage {
  const blend = (side: Side) =>
    from[side].map((value, index) => value + share * ((to[side][index] ?? value) - value));
  return [blend(0), blend(1)];
}
