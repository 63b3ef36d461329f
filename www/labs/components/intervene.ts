import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { swatch } from "../../desk/environments.js";
import { QuestionPanel } from "../../desk/question-panel.js";
import type { LatentAnswer, Numbers } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { cloud, extent, plane, type Range } from "../../plots/plane.js";
import { number, roundWithin, shorten } from "../../ui/format.js";
import { hat } from "../../ui/names.js";
import { axisOf, columnsOf, type Pair, pairPickers, pick } from "./columns.js";
import type { Picture } from "./types.js";

const MARKER = "var(--marker)";

/** Sets a learned latent, and shows the observations that the fitted model then predicts. */
@customElement("unmix-intervene")
export class Intervene extends QuestionPanel<Picture, LatentAnswer> {
  @state() private variables: Pair = [0, 1];

  protected get settable(): string[] {
    return this.scene.view.latents;
  }

  protected rangeOf(name: string): Range {
    return extent(this.scene.view.recovered[this.settable.indexOf(name)] as Numbers);
  }

  protected override render(): TemplateResult {
    const { variables } = this.scene.view;
    return html`<h3>Intervene on a learned latent</h3>
      <div class="two-thirds">
        ${this.#plot()}
        <div class="panel">
          ${this.controls(hat)}
          ${pairPickers("Prediction", variables, this.variables, (pair) => (this.variables = pair))}
          <div class="panel" aria-live="polite">${this.asker.problem || this.#explanation()}</div>
        </div>
      </div>`;
  }

  #plot(): TemplateResult {
    const { variables, observed } = this.scene.view;
    const [x, y] = pick(columnsOf(variables, observed), this.variables);
    const answer = this.asker.reply?.answer;
    const recipe = () =>
      plane(axisOf(x), axisOf(y), [
        answer && cloud(...pick(answer.baseline, this.variables), { opacity: 0.45 }),
        answer &&
          cloud(...pick(answer.observations, this.variables), { color: MARKER, opacity: 0.8, size: 3.4 }),
      ]);
    return figure(recipe, {
      caption: html`<span class="legend"><span>${swatch(MARKER)}With ${hat(this.draft.set)} set</span><span>${swatch("var(--muted)")}Left alone</span></span>
        Samples from the fitted model, mapped back to observations.`,
      description: `Predicted ${y.label} against ${x.label} when ${this.draft.set} is set.`,
      height: 320,
    });
  }

  #explanation(): TemplateResult | typeof nothing {
    if (!this.asker.reply) return nothing;
    const { query, answer } = this.asker.reply;
    const { variables, observed } = this.scene.view;
    const shifts = columnsOf(variables, observed).map(({ label, values }, position) => {
      const shift = roundWithin(answer.shifts[position] as number, extent(values));
      return html`<dt>${shorten(label)}</dt><dd>${shift > 0 ? "+" : ""}${number(shift)}</dd>`;
    });
    return html`<p>With ${hat(query.set)} set to ${number(query.to)}, the means move by:</p>
      <dl class="scores">${shifts}</dl>
      ${answer.extrapolated ? html`<p class="hint">That value is beyond the data, so this is a guess.</p>` : nothing}`;
  }
}
