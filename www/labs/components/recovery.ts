import { cell } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import type { Recovery } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { cellsOf, cloudsInCells, cornerLabels, matrix } from "../../plots/matrix.js";
import { fixed } from "../../ui/format.js";
import { recoveredColumns } from "./columns.js";
import type { Picture } from "./types.js";

/** The most latents whose cells have room for a number beside the points. */
const MOST_NUMBERED = 5;

/** Every recovered latent against every true one. */
export function recoveryPanel(view: Picture): TemplateResult | typeof nothing {
  const { recovery } = view;
  if (!recovery) return nothing;
  return html`<section class="card panel" data-panel="recovery"><h3>Recovered against true</h3>
    ${grid(view, recovery)}
    <dl class="scores">
      <dt>Mean correlation (MCC), Pearson</dt><dd>${fixed(recovery.mcc, 3)}</dd>
      <dt>Spearman, which forgives a monotone bend</dt><dd>${fixed(recovery.spearmanMcc, 3)}</dd>
    </dl>
  </section>`;
}

function grid(view: Picture, { latents, truth, matching, correlations, mcc }: Recovery): TemplateResult {
  const recipe = () => {
    const rows = recoveredColumns(view);
    const cells = cellsOf(matching.map((position) => correlations[position]?.map(Math.abs) ?? []));
    return matrix(
      latents,
      rows.map(({ label }) => label),
      [
        cell(cells, {
          x: "column",
          y: "row",
          fill: "var(--forward)",
          fillOpacity: ({ value }) => 0.25 * value ** 2,
          r: 3,
        }),
        cloudsInCells(
          truth,
          rows.map(({ values }) => values),
        ),
        latents.length <= MOST_NUMBERED ? cornerLabels(cells, (value) => fixed(value, 2)) : undefined,
      ],
    );
  };
  return figure(recipe, {
    caption:
      "Success is a thin curve in each diagonal cell. Latents that cause each other stay correlated off it.",
    description: `Each recovered latent against each true one. The mean correlation is ${fixed(mcc, 2)}.`,
    height: 320,
  });
}
