import { dot, line, ruleX, ruleY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Hardness } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { plane } from "../../plots/plane.js";
import { fixed } from "../../ui/format.js";
import { type Cell, DECIBELS, KINDS, SENSITIVITY } from "./studies.js";
import { estimateCell, failureCell, StudyPanel } from "./study-panel.js";

/** The axes reach at least to `top`, so that they hold still while results come in. */
const MEASURES = { shd: { label: "SHD", top: 10 }, wronglyMixed: { label: "share wrongly mixed", top: 0.5 } };

/** How the paper's algorithm suffers from noise in its scores. */
@customElement("unmix-sensitivity")
export class SensitivityPanel extends StudyPanel {
  protected readonly cells = SENSITIVITY;

  protected override render(): TemplateResult {
    return html`<h3>How good must the scores be?</h3>
      <p>Five quadratic latents, with 20 observed variables and 10,000 rows in each environment. The paper’s algorithm gets
        the exact scores with noise added. Our default needs none.</p>
      ${this.controls("Run the sensitivity analysis")} ${this.tallies.size ? this.#results() : nothing}`;
  }

  #results(): TemplateResult {
    const row = (cell: Cell) => {
      const [tally, decibels] = [this.tallies.get(cell), cell.data.scoreSnr];
      return html`<tr><th scope="row">${decibels === undefined ? "Our default" : `The paper’s at ${decibels} dB`}, ${cell.interventions}</th>
        ${estimateCell(tally?.shd, 2)}${estimateCell(tally?.wronglyMixed, 2)}${failureCell(tally)}</tr>`;
    };
    return html`<p class="legend hint">
        <span style="color: var(--backward)">━●━ The paper’s algorithm, ± a standard error</span>
        <span style="color: var(--forward)">╍╍ Our default</span>
      </p>
      <div class="halves">
        ${KINDS.map((kind) => html`<div class="panel"><h4>With ${kind} interventions</h4> ${this.#figure(kind, "shd")} ${this.#figure(kind, "wronglyMixed")}</div>`)}
      </div>
      <p class="hint">A weight above 0.1 on a true latent that should be absent counts as wrongly mixed. Failed searches stay in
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
    const all = SENSITIVITY.flatMap((cell) => {
      const tally = cell.interventions === kind ? this.tallies.get(cell) : undefined;
      const estimate = tally?.[measure];
      if (!estimate) return [];
      const { mean, standardError = 0 } = estimate;
      return [
        { ...tally, at: cell.data.scoreSnr, mean, low: mean - standardError, high: mean + standardError },
      ];
    });
    const [paper, ours] = [all.filter(({ at }) => at), all.filter(({ at }) => !at)];
    const stroke = "var(--backward)";
    const recipe = () =>
      plane(
        {
          label: "scores’ signal-to-noise, in dB",
          domain: [Math.min(...DECIBELS) - 3, Math.max(...DECIBELS) + 3],
        },
        { label, domain: [-0.05 * top, 1.05 * Math.max(top, ...all.map(({ high }) => high))] },
        [
          ruleY(ours, { y: "mean", stroke: "var(--forward)", strokeWidth: 2, strokeDasharray: "6 4" }),
          ruleX(paper, { x: "at", y1: "low", y2: "high", stroke }),
          line(paper, { x: "at", y: "mean", stroke, strokeWidth: 2 }),
          dot(paper, { x: "at", y: "mean", fill: stroke, r: 3.5 }),
        ],
      );
    const failed = paper
      .filter(({ failures }) => failures)
      .map(({ failures, runs, at }) => `${failures} of ${runs} at ${at}\u00a0dB`);
    const values = all.map(({ at, mean }) => `${fixed(mean, 2)} ${at ? `at ${at} dB` : "for our default"}`);
    return figure(recipe, {
      caption: measure === "shd" ? `Failed: ${failed.join(", ") || "none"}.` : "",
      description: `The mean ${label} under ${kind} interventions: ${values.join(", ")}.`,
      height: 180,
    });
  }
}
