// Subsampling: the series with its unseen steps, and the transition as each method has it.
import { dot, lineY, ruleX } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import type { Scene } from "../../desk/player.js";
import type { FoundEdge } from "../../generated/unmix.js";
import { categoryColor } from "../../plots/colors.js";
import { figure } from "../../plots/figure.js";
import { extent, plane } from "../../plots/plane.js";
import { fixed, number, shorten } from "../../ui/format.js";
import { comparedPanel, curvePanel } from "./misfit.js";
import { type Picture, range } from "./tasks.js";

const [MOST_VARIABLES, MOST_STEPS] = [2, 60];

export function seriesPanels(scene: Scene<Picture>): TemplateResult {
  const { view, report } = scene;
  const { findings, trueSources } = view;
  const { series, rivals = [], compared = [] } = findings.sources ?? {};
  const { rmse, baselineRmse } = report?.score?.sources ?? {};
  const table = (title: string, edges?: FoundEdge[], error?: number) =>
    matrixTable(title, findings.variables, edges ?? [], error);
  return html`
    <section class="card panel wide" data-panel="observed"><h3>The series</h3>${timelines(view)}</section>
    <section class="card panel wide" data-panel="found"><h3>The transition from one step to the next</h3>
      <div class="source-matrices" style="--columns: ${findings.variables.length}">
        ${trueSources ? table("The truth", trueSources.edges) : nothing}
        ${table("Plain VAR", series?.var, baselineRmse?.[0])}
        ${table(`VAR’s root of order ${series?.factor ?? "k"}`, series?.root, baselineRmse?.[1])}
        ${table("LFOICA", findings.edges, rmse)}
        ${rivals.map(({ edges }, at) => table(`Rival ${at + 1}, which ties`, edges))}
      </div>
      <p class="hint">Each entry is the effect of its column’s variable on its row’s. Plain VAR spans all the steps between two rows.</p>
    </section>
    ${comparedPanel(view)} ${curvePanel(scene, compared.length ? "double" : "wide")}`;
}

function timelines({ points, findings, trueSources }: Picture): TemplateResult[] {
  const factor = trueSources?.states.length ? trueSources.factor : (findings.sources?.series?.factor ?? 1);
  const shown = findings.variables.slice(0, MOST_VARIABLES);
  return shown.map((name, variable) => {
    const states = trueSources?.states[variable] ?? new Float64Array();
    const seen = (points[variable] as Float64Array).slice(0, Math.ceil(MOST_STEPS / factor));
    const [steps, color] = [range(0, MOST_STEPS - 1), categoryColor(variable)];
    const [seenSteps, unseen] = [
      steps.filter((step) => step % factor === 0),
      steps.filter((step) => step % factor > 0),
    ];
    const grey = states.length
      ? [
          lineY(states, { x: steps, stroke: "var(--muted)", strokeOpacity: 0.45, strokeWidth: 1 }),
          dot(unseen, {
            x: unseen,
            y: (step) => states[step],
            r: 2,
            stroke: "var(--muted)",
            strokeOpacity: 0.6,
            strokeWidth: 1,
            fill: "var(--paper)",
          }),
        ]
      : [ruleX(unseen, { stroke: "var(--rule)" })];
    const recipe = () =>
      plane(
        { label: "step", domain: [-0.5, MOST_STEPS - 0.5] },
        { label: name, domain: extent(states.length ? states : seen) },
        [...grey, dot(seen, { x: seenSteps, y: seen, r: 3.5, fill: color })],
      );
    const caption =
      variable === shown.length - 1
        ? `Filled dots are the rows that are seen, 1 step in ${factor}. The steps in grey are not.`
        : "";
    return figure(recipe, {
      caption,
      description: `The first steps of ${name}, of which 1 in ${factor} is seen.`,
      height: 130,
    });
  });
}

function matrixTable(title: string, names: string[], edges: FoundEdge[], error?: number): TemplateResult {
  function cell(from: string, to: string): TemplateResult {
    const weight = edges.find((edge) => edge.from === from && edge.to === to)?.weight;
    if (weight === undefined) return html`<td>–</td>`;
    const shade = `var(${weight < 0 ? "--backward" : "--forward"}) ${Math.min(45 * Math.abs(weight), 35)}%`;
    const text = Math.abs(weight) < 10 ? fixed(weight, 2) : number(Number(weight.toPrecision(2)));
    return html`<td style="background: color-mix(in srgb, ${shade}, transparent)">${text}</td>`;
  }
  return html`<div class="source-table" tabindex="0" role="group" aria-label=${title}><table>
    <caption><b>${title}</b> ${error === undefined ? "" : `RMSE ${fixed(error, 3)}`}</caption>
    <tr><td></td>${names.map((name) => html`<th scope="col">${shorten(name, 6)}</th>`)}</tr>
    ${names.map((to) => html`<tr><th scope="row">${shorten(to, 6)}</th>${names.map((from) => cell(from, to))}</tr>`)}
  </table></div>`;
}
