// What a lecturer puts around a lab.
import { html, nothing, type TemplateResult } from "lit";
import type { Look } from "./look.js";

export function titleCard({ title, caption }: Look): TemplateResult | typeof nothing {
  if (!title && !caption) return nothing;
  return html`<div class="card embed-title">
    ${title ? html`<h2>${title}</h2>` : nothing} ${caption ? html`<p>${caption}</p>` : nothing}
  </div>`;
}

export function exerciseCard(isConcealed: boolean, toggle: () => void): TemplateResult {
  return html`<div class="card embed-exercise">
    <p role="status"><b>Exercise.</b>
      ${isConcealed ? "The truth is hidden. Decide whether you believe the result, then check." : "The truth is on show."}</p>
    <button class=${isConcealed ? "primary" : ""} @click=${toggle}>${isConcealed ? "Reveal the truth" : "Hide the truth"}</button>
  </div>`;
}
