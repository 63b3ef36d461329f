// The controls that a generated world and a table have in common.
import { html, nothing, type TemplateResult } from "lit";
import type { Edge } from "../generated/unmix.js";
import { toggles } from "../ui/controls.js";
import { shorten } from "../ui/format.js";
import "./graph-editor.js";
import { withEdge } from "../ui/graph-paths.js";
import { environmentColor, swatch } from "./environments.js";

export const MOST_LATENTS = 10;

/** With more latents than this, an environment's controls no longer fit on a line or two. */
const MOST_UNFOLDED = 4;

export function graphEditor(
  latents: string[],
  graph: Edge[],
  edit: (change: (graph: Edge[]) => Edge[]) => void,
): TemplateResult {
  const onEdit = (edge: Edge, isPresent: boolean) => edit((latest) => withEdge(latest, edge, isPresent));
  return html`<unmix-graph-editor data-control="graph" data-name="Graph" .nodes=${latents} .edges=${graph} .onEdit=${onEdit}></unmix-graph-editor>`;
}

export function edgesAmong(latents: string[], graph: Edge[]): Edge[] {
  return graph.filter(({ from, to }) => latents.includes(from) && latents.includes(to));
}

export interface InterventionRow {
  label: string;
  targets: string[];
  retarget(change: (targets: string[]) => string[]): void;
  /** A control for what is done to the targets. */
  kind: TemplateResult;
  remove?(): void;
}

export function interventionList(latents: string[], rows: InterventionRow[]): TemplateResult {
  const labels = rows.map(({ label }) => label);
  const choices = latents.map((name) => [name, name] as const);
  function line({ label, targets, retarget, kind, remove }: InterventionRow): TemplateResult {
    const toggle = (latent: string, isOn: boolean) =>
      retarget((latest) => latents.filter((name) => (name === latent ? isOn : latest.includes(name))));
    const name = html`<b title=${label}>${swatch(environmentColor(label, labels))}${shorten(label, 14)}</b>`;
    const controls = html`${toggles(`Targets in environment ${label}`, choices, targets, toggle)} ${kind}
      ${remove ? html`<button class="remove" aria-label="Remove environment ${label}" @click=${remove}>×</button>` : nothing}`;
    return latents.length <= MOST_UNFOLDED
      ? html`<li><div class="line">${name} ${controls}</div></li>`
      : html`<li><details>
          <summary>${name} ${targets.join(", ") || "no target yet"}</summary><div class="line">${controls}</div>
        </details></li>`;
  }
  return html`<div class="field" data-control="targets"><span>Each environment’s targets</span>
    ${rows.length ? html`<ul class="interventions">${rows.map(line)}</ul>` : html`<p class="hint">Nothing is intervened on.</p>`}
  </div>`;
}
