import { html, type TemplateResult } from "lit";
import { labs } from "../labs/index.js";
import type { Lab } from "../labs/lab.js";

export function navigation(current: Lab, open: (lab: Lab) => void): TemplateResult {
  const tab = (lab: Lab) =>
    html`<button aria-current=${lab === current ? "page" : "false"} @click=${() => lab === current || open(lab)}>${lab.title}</button>`;
  return html`<nav aria-label="Labs">${labs.map(tab)}</nav>`;
}
