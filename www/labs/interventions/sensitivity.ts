import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Hardness } from "../../generated/unmix.js";
import { spreadFigure } from "../../plots/spread.js";
import { meanCell } from "../../sweep/results.js";
import { type Cell, DECIBELS, KINDS, SENSITIVITY } from "./studies.js";
import { failureCell, StudyPanel } from "./study-panel.js";

/** The axes reach at least to `top`, so that they hold still while results come in. */
const MEASURES = { shd: { label: "SHD", top: 10 }, wronglyMixed: { label: "Share wrongly mixed", top: 0.5 } };

/** How the paper's algorithm suffers from noise in its scores. */
@customElement("unmix-sensitivity")
export class SensitivityPanel extends StudyPanel {
  protected readonly cells = SENSITIVITY;

  protected override render(): TemplateResult {
    return html`<h3>How good must the scores be?</h3>
      <p>Five quadratic latents, with 20 observed variables and 10,000 rows in each environment. The paper’s algorithm gets
        the exact scores with noise added. Our default needs none.</p>
      ${this.controls("Run the sensitivity analysis")} ${this.runner.result ? this.#results() : nothing}`;
  }

  #results(): TemplateResult {
    const row = (cell: Cell) => {
      const [tally, decibels] = [this.tally(cell), cell.data.scoreSnr];
      return html`<tr><th scope="row">${decibels === undefined ? "Our default" : `The paper’s at ${decibels} dB`}, ${cell.interventions}</th>
        ${meanCell(tally?.shd, 2)}${meanCell(tally?.wronglyMixed, 2)}${failureCell(tally)}</tr>`;
    };
    return html`<div class="halves">
        ${KINDS.map((kind) => html`<div class="panel"><h4>With ${kind} interventions</h4> ${this.#figure(kind, "shd")} ${this.#figure(kind, "wronglyMixed")}</div>`)}
      </div>
      <p class="hint">Means, shaded to ± one standard error. A weight above 0.1 on a true latent that should be absent counts as wrongly mixed. Failed searches stay in
        the means, and are counted under each plot of SHD.</p>
      <details><summary>The numbers</summary>
        <div class="scrolls" role="group" aria-label="Results by signal-to-noise ratio" tabindex="0"><table class="tally">
          <thead><tr><td></td>${["SHD", "Wrongly mixed", "Failed or undecided"].map((text) => html`<th scope="col">${text}</th>`)}</tr></thead>
          <tbody>${SENSITIVITY.map(row)}</tbody>
        </table></div>
      </details>`;
  }

  #figure(kind: Hardness, measure: keyof typeof MEASURES): TemplateResult {
    const { label, top } = MEASURES[measure];
    const [ours, ...paper] = SENSITIVITY.filter(({ interventions }) => interventions === kind).map((cell) =>
      this.tally(cell),
    );
    const series = [
      { label: "Our default", points: paper.map(() => ({ spread: ours?.[measure] })), isLevel: true },
      { label: "The paper’s algorithm", points: paper.map((tally) => ({ spread: tally?.[measure] })) },
    ];
    const failed = paper.flatMap((tally, at) =>
      tally?.failures ? `${tally.failures} of ${tally.runs} at ${DECIBELS[at]}\u00a0dB` : [],
    );
    const setting = "Scores’ signal-to-noise, in dB";
    return spreadFigure(
      { setting, values: DECIBELS.map(String), measure: label, series, reach: [0, top], height: 200 },
      measure === "shd" ? `Failed: ${failed.join(", ") || "none"}.` : "",
    );
  }
}
