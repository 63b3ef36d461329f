import { html, nothing, type TemplateResult } from "lit";
import type { Report } from "../../generated/unmix.js";
import { fixed } from "../../ui/format.js";

export function grounds({ score, evidence }: Report): TemplateResult {
  const strength = evidence?.strength
    ? `Strength of evidence ${fixed(evidence.strength, evidence.strength < 2 ? 2 : 1)}, where 1 is enough to decide. `
    : "";
  return html`
    ${score ? html`<b data-outcome=${score.outcome}>${score.summary}</b>` : nothing}
    ${strength}${score ? nothing : "This assumes that no hidden third variable drives both."}`;
}
