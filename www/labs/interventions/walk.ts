import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Session } from "../../api/session.js";
import { select, toggles } from "../../ui/controls.js";
import { number, shorten } from "../../ui/format.js";
import { inOrder } from "../../ui/names.js";
import { Part } from "../../ui/part.js";
import { type Found, foundAt, foundGraph, foundMixing } from "./found.js";
import { heatFigure } from "./heat.js";
import { type Contender, TITLES } from "./types.js";

/** Goes through either method's stages, while it runs and afterwards. */
@customElement("unmix-stage-walk")
export class StageWalk extends Part {
  @property({ attribute: false }) session!: Session;
  @property({ attribute: false }) contenders: Contender[] = [];
  @state() private contender = 0;
  /** Until the user picks a stage, the walk keeps up with the latest. */
  @state() private picked?: number;

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("session")) [this.contender, this.picked] = [0, undefined];
  }

  protected override render(): TemplateResult {
    const { view, error } = this.contenders[this.contender] as Contender;
    const titles = view?.stages.map(({ title }, at) => [at, title] as const) ?? [];
    const index = this.picked ?? titles.length - 1;
    const methods = this.contenders.map(({ name }, at) => [at, TITLES[name]] as const);
    const follow = (contender: number) => ([this.contender, this.picked] = [contender, undefined]);
    const move = (text: string, to: number) => {
      const isPast = to < 0 || to >= titles.length;
      // A disabled button would drop the keyboard's focus.
      return html`<button aria-disabled=${isPast} @click=${() => (this.picked = isPast ? this.picked : to)}>${text}</button>`;
    };
    const found = view && foundAt(view, index);
    return html`<h3>Stage by stage</h3>
      <div class="row actions">${select("Follow", methods, this.contender, follow)} ${move("Back", index - 1)} ${move("Next", index + 1)}</div>
      ${toggles("Stages", titles, [index], (picked) => (this.picked = picked))}
      <p role="status">${found ? html`${found.stage.account} ${weightList(found)}` : (error?.message ?? "No stage is finished yet.")}</p>
      ${guard([this.session, this.contender, index], () => found && pictures(found))}`;
  }
}

function weightList({ view, stage: { weights } }: Found): TemplateResult | typeof nothing {
  if (weights.length === 0) return nothing;
  const labels = view.environments.slice(1);
  const terms = inOrder(labels).flatMap((label) => {
    const weight = weights[labels.indexOf(label)];
    return weight ? [`${number(weight)} on environment ${shorten(label)}`] : [];
  });
  return html`<b>Weights: ${terms.join(", ")}.</b>`;
}

function pictures(found: Found): TemplateResult {
  const { view, stage, score } = found;
  const shared = { title: "This stage’s latents", rows: stage.latents };
  const recipes =
    score && view.trueLatents
      ? heatFigure({
          ...shared,
          columns: view.trueLatents.latents,
          values: score.weights,
          scale: 1,
          caption:
            "Each found latent as a sum of the true ones. It is unmixed when one entry is left in its row.",
          height: Math.max(200, 44 + 16 * stage.latents.length),
        })
      : heatFigure({
          ...shared,
          columns: view.variables,
          values: stage.unmixing,
          caption: "Each found latent’s weights on the variables, against the largest.",
        });
  return html`<div class="figures">
    ${recipes} ${foundGraph(found, "This stage’s graph")} ${foundMixing(found, "This stage’s mixing")}
  </div>`;
}
