import { html, type TemplateResult } from "lit";
import type { Numbers } from "../generated/unmix.js";
import { categoryColor } from "../plots/colors.js";
import { shorten } from "../ui/format.js";
import { inOrder } from "../ui/names.js";

interface Labelled {
  /** With the observational one first. */
  environments: string[];
  environment: Numbers;
}

const OBSERVATIONAL = "light-dark(#8a93a3, #8d97a8)";

/** An environment has one colour in the controls and in every figure. `labels` are those of all interventions. */
export function environmentColor(label: string, labels: string[]): string {
  const position = inOrder(labels).indexOf(label);
  return position < 0 ? OBSERVATIONAL : categoryColor(position);
}

export function colorByEnvironment({ environments, environment }: Labelled): (row: number) => string {
  const colors = environments.map((label) => environmentColor(label, environments.slice(1)));
  return (row) => colors[environment[row] as number] as string;
}

export function swatch(color: string): TemplateResult {
  return html`<i class="swatch" style="background: ${color}"></i>`;
}

export function environmentLegend({ environments: [_observational, ...labels] }: Labelled): TemplateResult {
  return html`<span class="legend">
    <span>${swatch(OBSERVATIONAL)}observational</span>
    ${inOrder(labels).map((label) => html`<span>${swatch(environmentColor(label, labels))}${shorten(label, 16)}</span>`)}
  </span>`;
}
