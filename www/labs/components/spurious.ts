import { dot, lineY } from "@observablehq/plot";
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { Session } from "../../api/session.js";
import type { Numbers, Spurious } from "../../generated/unmix.js";
import { colorWheel } from "../../plots/colors.js";
import { figure } from "../../plots/figure.js";
import { type Axis, cloud, extent, plane } from "../../plots/plane.js";
import { Asker } from "../../ui/asker.js";
import { fixed, number } from "../../ui/format.js";
import { hat } from "../../ui/names.js";
import { Part } from "../../ui/part.js";
import { columnsOf, pick, scatter } from "./columns.js";

/** A slider through wrong solutions that fit as well as the truth. It is hidden where none are known. */
@customElement("unmix-spurious")
export class SpuriousPanel extends Part {
  @property({ attribute: false }) session!: Session;
  @state() private position = 0;
  #asker = new Asker<Spurious | undefined>(this);

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("session")) {
      const { session } = this;
      this.position = 0;
      this.#asker.forget();
      this.#asker.ask(() => session.spurious());
    }
    this.hidden = !this.#asker.reply;
  }

  protected override render(): TemplateResult | typeof nothing {
    const family = this.#asker.reply;
    if (!family) return nothing;
    const { summary, mcc, logLikelihood, latents, truth, pair } = family;
    const level = logLikelihood[0] as number;
    const [x, y] = pick(columnsOf(latents, truth), pair);
    const color = colorWheel(x.values, y.values);
    return html`<h3>Wrong, and just as likely</h3>
      <p>${summary}</p>
      <div class="figures">
        ${figure(() => scatter([x, y], color), { caption: "The truth.", description: `True ${y.label} against ${x.label}.`, height: 270 })}
        <div class="panel">${this.#solution(family, color)} ${this.#slider(family)}</div>
        <div class="panel">
          ${this.#curve(family, mcc, { label: "MCC", domain: [Math.min(0.6, ...mcc) - 0.05, 1.05] }, "Mean correlation with the truth")}
          ${this.#curve(family, logLikelihood, { label: "nats", domain: [level - 1, level + 1] }, "Mean log-likelihood of these rows")}
        </div>
      </div>`;
  }

  #slider({ parameter, values }: Spurious): TemplateResult {
    const value = number(Number(values[this.position]?.toPrecision(3)));
    const move = ({ target }: Event) => (this.position = (target as HTMLInputElement).valueAsNumber);
    return html`<label class="field"><span>${parameter} <b>${value}</b></span>
      <input type="range" aria-label="Spurious solution" aria-valuetext="${parameter}: ${value}" max=${values.length - 1}
        .value=${live(String(this.position))} @input=${move} />
    </label>`;
  }

  #solution({ latents, truth, solutions, pair }: Spurious, color: (row: number) => string): TemplateResult {
    const recipe = () => {
      // One frame for all positions, so that the points move and the axes do not.
      const [across, up] = pair.map((latent): Axis => {
        const ends = solutions.flatMap((columns) => extent(columns[latent] as Numbers));
        return { label: hat(latents[latent] as string), domain: [Math.min(...ends), Math.max(...ends)] };
      }) as [Axis, Axis];
      return plane(across, up, [
        cloud(...pick(solutions[this.position] ?? truth, pair), { color, opacity: 0.85, size: 3.4 }),
      ]);
    };
    return figure(recipe, {
      caption: "A rival. Drag it away from the truth.",
      description: "The same rows in the spurious solution.",
      height: 270,
    });
  }

  #curve({ parameter, values }: Spurious, series: Numbers, y: Axis, name: string): TemplateResult {
    const here = [values[this.position], series[this.position]] as [number, number];
    const recipe = () =>
      plane({ label: parameter, domain: [Math.min(...values), Math.max(...values)] }, y, [
        lineY(series, { x: values, stroke: "var(--forward)", strokeWidth: 2 }),
        dot([here], { r: 5, fill: "var(--ink)", stroke: "var(--paper)", clip: false }),
      ]);
    return figure(recipe, {
      caption: html`${name}: <b>${fixed(here[1], 3)}</b>`,
      description: `${name}, against ${parameter}.`,
      height: 145,
    });
  }
}
