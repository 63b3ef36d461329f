import { barY, ruleY, text } from "@observablehq/plot";
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Scene } from "../../desk/player.js";
import type { Combination, Stage } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { Asker } from "../../ui/asker.js";
import { fixed, number, shorten } from "../../ui/format.js";
import { hat, inOrder } from "../../ui/names.js";
import { Part } from "../../ui/part.js";
import { type Found, foundAt } from "./found.js";
import { heatFigure } from "./heat.js";
import type { Picture } from "./types.js";

const LARGEST_WEIGHT = 9;
const HEIGHT = 230;
/** Where the bars start on their logarithmic scale. */
const FAINTEST = 0.01;

/** Sums the environments' score differences with whole weights, and shows the rank of the sum. */
@customElement("unmix-score-weights")
export class WeightsPanel extends Part {
  @property({ attribute: false }) scene!: Scene<Picture>;
  /** The stages of the paper's algorithm on the same data. */
  @property({ attribute: false }) searched?: Stage[];
  /** In the order of the view's environments, without the observational one. */
  @state() private weights: number[] = [];
  #asker = new Asker<{ sum: Combination; found: Found }>(this);

  protected override willUpdate(changed: PropertyValues): void {
    const { session, view } = this.scene;
    const before = (changed.get("scene") ?? this.scene) as Scene<Picture>;
    if (before.session !== session) this.#asker.forget();
    if (before.session !== session || !this.hasUpdated)
      this.weights = view.environments.slice(1).map(() => 1);
    const [found, weights] = [foundAt(view), this.weights];
    if (found && (changed.has("weights") || before.view.stages.length !== view.stages.length)) {
      this.#asker.ask(async () => ({ sum: await session.combine(weights), found }));
    }
  }

  protected override render(): TemplateResult {
    const { reply, problem } = this.#asker;
    const labels = this.scene.view.environments.slice(1);
    const settled = this.searched?.filter(({ weights }) => weights.length > 0) ?? [];
    const load = ({ title, weights }: Stage) =>
      html`<button @click=${() => (this.weights = weights)}>${title}</button>`;
    return html`<h3>Add up score differences</h3>
      <p>The score ∇ log p changes only at an environment’s targets and their parents. Choose whole weights that cancel all but
        one latent. If it has no parents, the rank of the sum falls to 1, which gives its direction away. With parents, the rank is 2.</p>
      <div class="steppers">${inOrder(labels).map((label) => this.#stepper(label, labels.indexOf(label)))}</div>
      ${settled.length ? html`<div class="toggles" role="group" aria-label="Load the paper’s weights"><span class="hint">Load the weights from the paper’s stage</span>${settled.map(load)}</div>` : nothing}
      <p role="status">${problem || (reply ? summary(reply.sum, reply.found) : "The sum appears once the rows are read.")}</p>
      ${guard([reply], () => reply && pictures(reply.sum, reply.found))}`;
  }

  #stepper(label: string, at: number): TemplateResult {
    const weight = this.weights[at] ?? 0;
    const targets = this.scene.view.trueLatents?.targets[label];
    const step = (by: number) => () => {
      const next = (this.weights[at] ?? 0) + by;
      if (Math.abs(next) <= LARGEST_WEIGHT) this.weights = this.weights.with(at, next);
    };
    return html`<div role="group" aria-label="Weight of environment ${label}">
      <span class="hint" title=${label}><b>${shorten(label, 14)}</b> ${targets ? shorten(`{${targets.join(", ")}}`, 20) : ""}</span>
      <button aria-label="Less" @click=${step(-1)}>−</button><output>${number(weight)}</output>
      <button aria-label="More" @click=${step(1)}>+</button>
    </div>`;
  }
}

/** ẑ1 for the latent that matches z1, and otherwise the method's own name. */
function namesOf({ latents, score }: Found): string[] {
  return latents.map(({ name }) => (score?.matched ? hat(name) : name));
}

function summary({ rank, netTargets }: Combination, found: Found): TemplateResult {
  const names = namesOf(found);
  const left = found.latents.flatMap(({ position }, at) => {
    const net = netTargets[position];
    return net ? [`${number(net)}\u00a0×\u00a0${names[at]}`] : [];
  });
  const net = netTargets.length ? `Net targets, as found: ${left.join(", ") || "none"}.` : "";
  return html`<b class="sum-rank" data-outcome=${rank === 1 ? "right" : nothing}>Rank ${rank}.</b> ${net}`;
}

function pictures(sum: Combination, found: Found): TemplateResult {
  const { view, latents } = found;
  const names = namesOf(found);
  const aligned = latents.map((row) =>
    latents.map((column) => row.sign * column.sign * (sum.latent[row.position]?.[column.position] ?? 0)),
  );
  const square = (title: string, caption: string, names: string[], values: ArrayLike<number>[]) =>
    heatFigure({ title, caption, rows: names, columns: names, values, height: HEIGHT });
  return html`<div class="figures">
    ${square("The sum over the variables", "Over the observed variables, the change is everywhere.", view.variables, sum.observed)}
    ${
      sum.latent.length
        ? square(
            "The sum over the latents",
            "Over the found latents, as a share of its largest entry.",
            names,
            aligned,
          )
        : html`<p class="hint">The sum over the latents appears once all are found.</p>`
    }
    ${strengthFigure(sum)}
  </div>`;
}

function strengthFigure({ strengths }: Combination): TemplateResult {
  const bars = Array.from(strengths, (strength, at) => ({ at: at + 1, top: Math.max(strength, FAINTEST) }));
  const recipe = () => ({
    marginLeft: 40,
    marginRight: 0,
    x: { type: "band", label: null, tickSize: 0 } as const,
    y: {
      type: "log",
      domain: [FAINTEST, Math.max(100, ...strengths)],
      label: null,
      ticks: 4,
      tickFormat: number,
    } as const,
    marks: [
      barY(bars, {
        x: "at",
        y1: FAINTEST,
        y2: "top",
        fill: ({ top }) => (top > 1 ? "var(--forward)" : "var(--rule)"),
      }),
      ruleY([1], { stroke: "var(--ink)", strokeDasharray: "4 3" }),
      bars.length > 8
        ? null
        : text(bars, {
            x: "at",
            y: "top",
            dy: -8,
            fill: "var(--ink)",
            text: (_, at) => fixed(strengths[at] ?? 0, 1),
          }),
    ],
  });
  return figure(recipe, {
    caption: "The sum’s eigenvalues. Those above the line are more than sampling error, and make the rank.",
    description: `Eigenvalues, in units of sampling error: ${Array.from(strengths, (strength) => fixed(strength, 1)).join(", ")}.`,
    height: HEIGHT,
  });
}
