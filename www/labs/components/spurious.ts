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
import { Part } from "../../ui/part.js";
import { columnsOf, pick, scatter } from "./columns.js";
import { hat } from "./names.js";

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
    const { summary, parameter, values, mcc, logLikelihood } = family;
    const at = (series: Numbers) => series[this.position] as number;
    const value = number(Number(at(values).toPrecision(3)));
    const move = ({ target }: Event) => (this.position = (target as HTMLInputElement).valueAsNumber);
    return html`<h3>Wrong, and just as likely</h3>
      <p>${summary}</p>
      <label class="field"><span>Drag away from the truth <b>${parameter}: ${value}</b></span>
        <input type="range" aria-label="Spurious solution" aria-valuetext="${parameter}: ${value}" max=${values.length - 1}
          .value=${live(String(this.position))} @input=${move} />
      </label>
      <div class="figures">
        ${this.#clouds(family)}
        <div class="panel">
          ${this.#curve(family, mcc, { label: "MCC", domain: [Math.min(0.6, ...mcc) - 0.05, 1.05] }, "Mean correlation with the truth")}
          ${this.#curve(family, logLikelihood, { label: "nats", domain: [at(logLikelihood) - 1, at(logLikelihood) + 1] }, "Log-likelihood per row")}
        </div>
      </div>`;
  }

  #clouds({ latents, truth, solutions, pair }: Spurious): TemplateResult {
    const [x, y] = pick(columnsOf(latents, truth), pair);
    const color = colorWheel(x.values, y.values);
    const solution = () => {
      // One frame for all positions, so that the points move and the axes do not.
      const [across, up] = pair.map((latent): Axis => {
        const ends = solutions.flatMap((columns) => extent(columns[latent] as Numbers));
        return { label: hat(latents[latent] as string), domain: [Math.min(...ends), Math.max(...ends)] };
      }) as [Axis, Axis];
      return plane(across, up, [
        cloud(...pick(solutions[this.position] ?? truth, pair), { color, opacity: 0.85, size: 3.4 }),
      ]);
    };
    return html`
      ${figure(() => scatter([x, y], color), { caption: "The truth.", description: `True ${y.label} against ${x.label}.`, height: 270 })}
      ${figure(solution, { caption: "Another explanation of the same data.", description: "The same rows in the spurious solution.", height: 270 })}`;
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
      height: 119,
    });
  }
}
