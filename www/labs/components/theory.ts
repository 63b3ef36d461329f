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
  return html`<section class="card panel wide theory" data-panel="theory">
    <h3>What can be recovered? <span class="badge">${VERDICTS[theory.verdict]}</span></h3>
    <p>${theory.summary}</p>
    <div class="patterns">
      ${predictedDependence(theory)} ${recovery ? measuredDependence(theory, view.latents, recovery.dependence) : nothing}
    </div>
    ${grounds(theory)}
  </section>`;
}

/** Folded away, unless an assumption fails. */
function grounds({ results, assumptions }: Theory): TemplateResult {
  const items = assumptions.map(({ statement, status }) => {
    const [word, outcome] = STATUSES[status];
    return html`<li><b data-outcome=${outcome}>${word}.</b> ${statement}</li>`;
  });
  return html`<details ?open=${assumptions.some(({ status }) => status === "fails")}>
    <summary>What this rests on</summary>
    <ul class="hint">${results.length ? html`<li>${results.join(", ")} of Liang et al. (2023).</li>` : nothing} ${items}</ul>
  </details>`;
}
