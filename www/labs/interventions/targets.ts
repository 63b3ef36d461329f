// Environment-by-target matrices.
import { html, type TemplateResult } from "lit";
import { shorten } from "../../ui/format.js";
import { inOrder } from "../../ui/names.js";

type Targets = Record<string, string[]>;

const MARKS = { hit: "●", spared: "", extra: "+", missed: "−" };

export function targetTable(
  title: string,
  latents: string[],
  rows: { label: string; cells: unknown[] }[],
): TemplateResult {
  const line = ({ label, cells }: (typeof rows)[number]) =>
    html`<tr><th scope="row" title=${label}>${shorten(label, 12)}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<div class="scrolls" role="group" aria-label=${title} tabindex="0"><table class="targets">
    <thead><tr><td></td>${latents.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.map(line)}</tbody>
  </table></div>`;
}

/** Takes the view's environments, and leaves out the observational one. With a `truth`, mistakes are marked. */
export function targetFigure(
  title: string,
  [observational]: string[],
  latents: string[],
  targets: Targets,
  truth: Targets = targets,
): TemplateResult {
  function markOf(label: string, latent: string): keyof typeof MARKS {
    const isTrue = truth[label]?.includes(latent);
    if (targets[label]?.includes(latent)) return isTrue ? "hit" : "extra";
    return isTrue ? "missed" : "spared";
  }
  const labels = inOrder(Object.keys(targets).filter((label) => label !== observational));
  const marks = labels.map((label) => latents.map((latent) => markOf(label, latent)));
  const cell = (mark: keyof typeof MARKS) =>
    html`<span role="img" aria-label=${mark} data-target=${mark}>${MARKS[mark]}</span>`;
  const rows = labels.map((label, row) => ({ label, cells: marks[row]?.map(cell) ?? [] }));
  const hasMistakes = marks.flat().some((mark) => mark === "extra" || mark === "missed");
  return html`<figure>${targetTable(title, latents, rows)}
    <figcaption>Each environment’s targets. ${hasMistakes ? "A + is an extra one, and a − is a missed one." : ""}</figcaption>
  </figure>`;
}
