// How well the model matches the data: over the fit, and for each count that was compared.
import { lineY, ruleY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import type { Scene } from "../../desk/player.js";
import { figure } from "../../plots/figure.js";
import { plane } from "../../plots/plane.js";
import { fixed } from "../../ui/format.js";
import type { Picture } from "./tasks.js";

const MOST_DRAWN = 1500;

export function curvePanel(
  { view: { curve, stage, findings }, experiment }: Scene<Picture>,
  width = "",
): TemplateResult {
  const recipe = () => {
    const stride = Math.ceil(curve.length / MOST_DRAWN);
    const steps = [...curve.keys()].filter((step) => (curve.length - 1 - step) % stride === 0);
    const heights = steps.map((step) => curve[step] as number);
    const top = Math.min(Math.max(10, ...heights), 1e4);
    const ticks = [1, 10, 100, 1000, 10_000].filter((tick) => tick <= top);
    const options = plane(
      { label: "iteration", domain: [0, Math.max(10, curve.length)] },
      { label: "MMD² ÷ noise", domain: [0.2, top] },
      [
        ruleY([1], { strokeDasharray: "4 3" }),
        lineY(heights, { x: steps, stroke: "var(--forward)", strokeWidth: 1.5 }),
      ],
    );
    return { ...options, y: { ...options.y, type: "log" as const, ticks } };
  };
  const now = findings.sources
    ? `Now ${fixed(findings.sources.misfit, 2)}, where 1 is sampling noise alone.`
    : "";
  const jumps = experiment.method.name === "lfoica-mlp" ? "" : "A jump is a fresh start.";
  return html`<section class="card panel ${width}" data-panel="training"><h3>Distance to the data</h3>
    ${figure(recipe, { caption: `${stage} ${now} ${jumps}`, description: `The MMD by iteration. ${now}`, height: 180 })}
  </section>`;
}

export function comparedPanel({ findings, task }: Picture): TemplateResult | typeof nothing {
  const compared = findings.sources?.compared ?? [];
  if (compared.length === 0) return nothing;
  const rows = compared.map(
    ({ count, misfit, gap }) => html`<tr>
      <th scope="row">${count}</th><td>${fixed(misfit, 2)}</td><td>${gap === 0 ? html`<b>best</b>` : fixed(gap, 0)}</td>
    </tr>`,
  );
  const counted = task === "subsampled" ? "Factor" : "Sources";
  return html`<section class="card panel" data-panel="count"><h3>${task === "subsampled" ? "Which factor?" : "How many sources?"}</h3>
    <div class="source-table"><table>
      <tr><th scope="col">${counted}</th><th scope="col">MMD² ÷ noise</th><th scope="col">Trails by</th></tr>${rows}
    </table></div>
    <p class="hint">Each is charged for its size. A smaller one that trails by less than 6 ties with the best.</p>
  </section>`;
}
