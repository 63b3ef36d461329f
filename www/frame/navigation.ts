import { html, type TemplateResult } from "lit";
import type { Lab } from "../desk/lab.js";
import { labs } from "../labs/index.js";

export function navigation(current: Lab, open: (lab: Lab) => void): TemplateResult {
  const tab = (lab: Lab) =>
    html`<button aria-current=${lab === current ? "page" : "false"} @click=${() => lab === current || open(lab)}>${lab.title}</button>`;
  return html`<nav aria-label="Labs">${labs.map(tab)}</nav>`;
}
