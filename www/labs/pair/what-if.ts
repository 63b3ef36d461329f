import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { QuestionPanel } from "../../desk/question-panel.js";
import type { PairAnswer, PairView } from "../../generated/unmix.js";
import type { FigureElement } from "../../plots/figure.js";
import type { Range } from "../../plots/plane.js";
import { number, roundWithin } from "../../ui/format.js";
import { type Side, sides } from "./models.js";
import { whatIfPlot } from "./what-if-plot.js";

/** How near a click must come to a point to pick it, and how far a press must move to be a drag. */
const [PICK_PIXELS, DRAG_PIXELS] = [12, 4];

/** Interventions and counterfactuals on a finished fit. */
@customElement("unmix-what-if")
export class WhatIf extends QuestionPanel<PairView, PairAnswer> {
  #press?: { left: number; isDrag: boolean };

  /** The variable that is set, then the other. */
  get #sides(): [Side, Side] {
    return sides(this.scene.view.variables.indexOf(this.draft.set));
  }

  protected get settable(): string[] {
    return this.scene.view.variables;
  }

  protected rangeOf(name: string): Range {
    return this.scene.view.frame[sides(this.settable.indexOf(name))[0]];
  }

  #pick(index: number): void {
    const { variables, points } = this.scene.view;
    this.commit({
      observed: Object.fromEntries(
        this.#sides.map((side) => [variables[side], points[side][index] as number]),
      ),
    });
  }

  #onPointer(event: PointerEvent): void {
    const figure = this.querySelector<FigureElement>("unmix-figure");
    const [x, y] = [figure?.drawn?.scale("x"), figure?.drawn?.scale("y")];
    if (!figure || !x || !y) return;
    const box = figure.getBoundingClientRect();
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    const { points, frame } = this.scene.view;
    const [set, other] = this.#sides;
    const to = roundWithin(Math.min(Math.max(x.invert?.(left), frame[set][0]), frame[set][1]), frame[set]);

    if (event.type === "pointerdown") {
      this.#press = { left, isDrag: false };
      figure.setPointerCapture(event.pointerId);
    } else if (event.type === "pointermove" && this.#press) {
      this.#press.isDrag ||= Math.abs(left - this.#press.left) > DRAG_PIXELS;
      if (this.#press.isDrag) this.draft = { ...this.draft, to };
    } else if (event.type === "pointerup" && this.#press) {
      const distances = points[set].map((value, row) =>
        Math.hypot(x.apply(value) - left, y.apply(points[other][row]) - top),
      );
      const nearest = Math.min(...distances);
      if (!this.#press.isDrag && nearest <= PICK_PIXELS) this.#pick(distances.indexOf(nearest));
      else this.commit({ to });
      this.#press = undefined;
    }
  }

  protected override render(): TemplateResult {
    const { view, report } = this.scene;
    const { observed } = this.draft;
    const pickAny = () => this.#pick(Math.floor(Math.random() * view.points[0].length));
    const doubt = report?.direction?.decided ? "" : ", which is only a guess here";

    return html`<h3>What if?</h3>
      <div class="two-thirds">
        <div class="grabbable" @pointerdown=${this.#onPointer} @pointermove=${this.#onPointer} @pointerup=${this.#onPointer}
          @pointercancel=${() => (this.#press = undefined)}>${whatIfPlot(this.scene, this.asker.reply)}</div>
        <div class="panel">
          ${this.controls()}
          <div class="row">
            <button @click=${pickAny}>Pick a point</button>
            ${observed ? html`<button @click=${() => this.commit({ observed: undefined })}>Clear the point</button>` : nothing}
          </div>
          <div class="panel" aria-live="polite">${this.asker.problem || this.#explanation()}</div>
          <p class="hint">This assumes that ${report?.direction?.cause} causes ${report?.direction?.effect}${doubt}.</p>
        </div>
      </div>`;
  }

  #explanation(): TemplateResult | typeof nothing {
    if (!this.asker.reply) return nothing;
    const { query, answer } = this.asker.reply;
    const { frame, variables } = this.scene.view;
    const [set, other] = sides(variables.indexOf(query.set));
    const show = (value: number | undefined, side = other) =>
      number(roundWithin(value as number, frame[side]));
    const [low, , median, , high] = answer.quantiles;
    const response = answer.responds
      ? "has"
      : "does not respond, since an effect cannot move its cause. It keeps its";
    return html`
      <p><b>Intervention.</b> With ${query.set} set to ${number(query.to)}, ${answer.variable} ${response} median
        ${show(median)}, and 90% of it lies between ${show(low)} and ${show(high)}.
        ${answer.extrapolated ? "That value is beyond the data, so this is a guess." : nothing}</p>
      ${
        query.observed
          ? html`<p><b>Counterfactual.</b> The point seen at ${query.set} = ${show(query.observed[query.set], set)} and
            ${answer.variable} = ${show(query.observed[answer.variable])} would have had
            ${answer.variable} = ${show(answer.counterfactual)}.</p>`
          : nothing
      }`;
  }
}
