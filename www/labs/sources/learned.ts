// The learned sources: their densities over the true ones, and their columns as numbers.
import { areaY, lineY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import { figure } from "../../plots/figure.js";
import { fixed, number, shorten } from "../../ui/format.js";
import { foundColor } from "./mixture.js";
import type { Picture } from "./tasks.js";

/** Keeps a discrete source's spikes from flattening the rest. */
const HIGHEST_DENSITY = 1.6;

export function densityPanel(view: Picture): TemplateResult {
  const { grid = [], learned = [] } = view.findings.sources ?? {};
  const { matches = [], densities = [] } = view.trueSources ?? {};
  const plots = learned.map(({ name, density }, source) => {
    const match = matches.findIndex(({ found }) => found === source);
    const [truth = [], color] = [densities[match], foundColor(view, source)];
    const heights = matches[match]?.flipped ? density.toReversed() : density;
    const recipe = () => ({
      margin: 4,
      marginBottom: 18,
      x: { domain: [-4, 4], ticks: [-3, 0, 3], tickSize: 3, tickFormat: number, label: null },
      y: { domain: [0, Math.min(1.05 * Math.max(0.5, ...truth, ...density), HIGHEST_DENSITY)], axis: null },
      clip: "frame" as const,
      marks: [
        areaY(truth, { x: grid, curve: "step", fill: color, fillOpacity: 0.35 }),
        lineY(heights, { x: grid, stroke: "var(--ink)", strokeWidth: 1.6 }),
      ],
    });
    const caption = html`<span class="swatch" style="background: ${color}"></span>${name}${match < 0 ? "" : `, over source ${match + 1}`}`;
    const description = `The learned density of ${name}, which peaks at ${number(grid[heights.indexOf(Math.max(...heights))] ?? 0)}.`;
    return { match, plot: figure(recipe, { caption, description, height: learned.length > 4 ? 100 : 170 }) };
  });
  return html`<section class="card panel double" data-panel="sources"><h3>Learned sources</h3>
    <div class="source-densities">${plots.toSorted((a, b) => a.match - b.match).map(({ plot }) => plot)}</div>
    <p class="hint">Lines are learned densities, in standard units.${densities.length ? " Shaded are the true ones." : ""}</p>
  </section>`;
}

export function mixingPanel({ findings, trueSources }: Picture, width: string): TemplateResult {
  const matches = trueSources?.matches ?? [];
  const degrees = (angle?: number) => (angle === undefined ? "–" : `${fixed(angle, 1)}°`);
  const rows = Object.entries(findings.mixing ?? {}).map(
    ([name, column], source) => html`<tr>
      <th scope="row">${name}</th>
      ${Array.from(column, (entry) => html`<td>${number(Number(entry.toPrecision(3)))}</td>`)}
      <td>${degrees(findings.sources?.learned[source]?.uncertainty)}</td>
      ${trueSources ? html`<td>${degrees(matches.find(({ found }) => found === source)?.degrees)}</td>` : nothing}
    </tr>`,
  );
  return html`<section class="card panel ${width}" data-panel="mixing"><h3>Mixing matrix</h3>
    <div class="source-table" tabindex="0" role="group" aria-label="Mixing matrix"><table>
      <tr><th scope="col">Source</th>${findings.variables.map((name) => html`<th scope="col">${shorten(name, 12)}</th>`)}
        <th scope="col">Standard error</th>${trueSources ? html`<th scope="col">Off the truth</th>` : nothing}</tr>
      ${rows}
    </table></div>
  </section>`;
}
