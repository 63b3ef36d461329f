import { html, nothing, type TemplateResult } from "lit";
import type { EdgeSupport, LatentSupport, Stability } from "../generated/unmix.js";

/** Longer lists are folded after this many lines. */
const UNFOLDED = 12;

interface Line {
  label: string;
  sentence: string;
  /** The refits that agree, then those that agree in part. */
  counts: [number, number];
}

/** A line for each latent and edge: its name, a bar that fills as refits come in, and its sentence. */
export function supportList({ latents, edges, repeats }: Stability): TemplateResult {
  const group = (title: string, lines: Line[]) => {
    const [first, rest] = [lines.slice(0, UNFOLDED), lines.slice(UNFOLDED)];
    if (!first.length) return nothing;
    return html`<h5>${title}</h5>
      ${list(first, repeats)}
      ${rest.length ? html`<details><summary>${rest.length} more</summary>${list(rest, repeats)}</details>` : nothing}`;
  };
  // The claims that are least sure come first, since they are what a reader must not miss.
  const claimed = edges.filter(({ reported }) => reported).reverse();
  const others = edges.filter(({ reported }) => !reported);
  const hasPart = edges.some((edge) => edgeLine(edge).counts[1] > 0);
  return html`${group("Recovered by the fit", latents.map(latentLine))}
    ${group(claimed.length > 1 ? "Claimed by the fit, least steady first" : "Claimed by the fit", claimed.map(edgeLine))}
    ${group("Not claimed by the fit", others.map(edgeLine))}
    ${hasPart ? html`<p class="hint">Solid: the same edge. Striped: the two are joined, but in another way.</p>` : nothing}`;
}

function latentLine({ name, sentence, same }: LatentSupport): Line {
  return { label: name, sentence, counts: [same, 0] };
}

function edgeLine({ label, sentence, same, reversed, undirected, other }: EdgeSupport): Line {
  return { label, sentence, counts: [same, reversed + undirected + other] };
}

function list(lines: Line[], repeats: number): TemplateResult {
  const segment = (count: number) => html`<i .style=${`width: ${(100 * count) / repeats}%`}></i>`;
  const line = ({ label, sentence, counts }: Line) =>
    html`<li><b>${label}</b> <span class="trust-bar" aria-hidden="true">${counts.map(segment)}</span> <span>${sentence}</span></li>`;
  return html`<ul class="trust-lines">${lines.map(line)}</ul>`;
}
