import { html, nothing, type TemplateResult } from "lit";
import type { AssumptionStatus, Guarantee, Theory } from "../../generated/unmix.js";
import { measuredDependence, predictedDependence } from "./dependence.js";
import type { Picture } from "./types.js";

const VERDICTS: Record<Guarantee, string> = {
  "each-latent": "each latent",
  "up-to-order": "up to order",
  "up-to-parents": "up to parents",
  "up-to-ancestors": "up to ancestors",
  "in-blocks": "in blocks",
  "no-known-result": "no known result",
  "not-identifiable": "not identifiable",
};
const STATUSES: Record<AssumptionStatus, [word: string, outcome: string]> = {
  holds: ["Holds", "right"],
  fails: ["Fails", "wrong"],
  assumed: ["Assumed", "undecided"],
};

/** What is identifiable, from before the first step, and what the finished fit made of it. */
export function theoryPanel(view: Picture): TemplateResult | typeof nothing {
  const { theory, recovery } = view;
  if (!theory) return nothing;
  return html`<section class="card panel wide theory">
    <h3>What can be recovered? <span class="badge">${VERDICTS[theory.verdict]}</span></h3>
    <div class="figures">
      <div class="panel ${recovery ? "" : "double"}">${statement(theory)}</div>
      ${predictedDependence(theory)} ${recovery ? measuredDependence(theory, view.latents, recovery.dependence) : nothing}
    </div>
  </section>`;
}

function statement({ summary, results, assumptions }: Theory): TemplateResult {
  const items = assumptions.map(({ statement, status }) => {
    const [word, outcome] = STATUSES[status];
    return html`<p class="hint"><b data-outcome=${outcome}>${word}.</b> ${statement}</p>`;
  });
  return html`<p>${summary}</p>
    ${results.length ? html`<p class="hint">From Liang et al. (2023): ${results.join("; ")}.</p>` : nothing} ${items}`;
}
