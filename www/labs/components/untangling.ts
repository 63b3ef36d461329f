import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { colorByEnvironment, environmentLegend } from "../../desk/environments.js";
import type { Scene } from "../../desk/player.js";
import { colorWheel } from "../../plots/colors.js";
import { figure } from "../../plots/figure.js";
import { scatterInWords } from "../../plots/words.js";
import { type Choices, select } from "../../ui/controls.js";
import { Part } from "../../ui/part.js";
import {
  type Column,
  columnsOf,
  type Pair,
  pairPickers,
  pick,
  recoveredColumns,
  scatter,
} from "./columns.js";
import type { Picture } from "./types.js";

type Coloring = "truth" | "environment";

const COLORINGS: Choices<Coloring> = [
  ["truth", "True position"],
  ["environment", "Environment"],
];

/** The same rows as true latents, as observations and as recovered latents, each in one colour throughout. */
@customElement("unmix-untangling")
export class Untangling extends Part {
  @property({ attribute: false }) scene!: Scene<Picture>;
  @state() private latents: Pair = [0, 1];
  @state() private variables: Pair = [0, 1];
  @state() private coloring: Coloring = "truth";

  protected override render(): TemplateResult {
    const { view, session } = this.scene;
    const { recovery } = view;
    const truth = recovery && pick(columnsOf(recovery.latents, recovery.truth), this.latents);
    const wheel =
      this.coloring === "truth" && truth ? colorWheel(truth[0].values, truth[1].values) : undefined;
    const plot = (columns: [Column, Column], caption: string | TemplateResult) =>
      figure(() => scatter(columns, wheel ?? colorByEnvironment(view)), {
        caption,
        description: scatterInWords(columns[0].label, columns[0].values, columns[1].label, columns[1].values),
        height: truth ? 260 : 320,
      });
    // Only the recovered latents move during a run.
    const still = (draw: () => unknown) =>
      guard([session, this.latents, this.variables, this.coloring], draw);
    const hope = wheel
      ? "It is untangled when the colours lie as in the truth."
      : "An intervention should move only its targets and their effects.";

    this.classList.toggle("halves", !truth);
    return html`
      ${
        truth
          ? html`<section class="card panel" data-panel="truth"><h3>True latents</h3>
            ${still(() => plot(truth, "Hidden from the fit. A row keeps its colour in all three plots."))}
            ${select("Colour by", COLORINGS, this.coloring, (coloring) => (this.coloring = coloring))}
          </section>`
          : nothing
      }
      <section class="card panel" data-panel="observed"><h3>Observed</h3>
        ${still(() =>
          plot(
            pick(columnsOf(view.variables, view.observed), this.variables),
            wheel ? "What the fit sees: the same rows, bent and mixed." : environmentLegend(view),
          ),
        )}
        ${pairPickers("Variable", view.variables, this.variables, (pair) => (this.variables = pair))}
      </section>
      <section class="card panel" data-panel="found"><h3>Recovered latents</h3>
        ${plot(pick(recoveredColumns(view), this.latents), hope)}
        ${pairPickers("Latent", recovery?.latents ?? view.latents, this.latents, (pair) => (this.latents = pair))}
      </section>`;
  }
}
