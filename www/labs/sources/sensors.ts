// Measurement error: the true graph, LiNGAM's and ours, and any that tie with ours.
import { html, nothing, type TemplateResult } from "lit";
import type { Scene } from "../../desk/player.js";
import { type Rival, rivals } from "../../desk/rivals.js";
import type { Method } from "../../generated/unmix.js";
import { graphFigure, graphLayout, type ShownEdge } from "../../plots/graph.js";
import { fixed, number, shorten } from "../../ui/format.js";
import { curvePanel } from "./misfit.js";
import type { Picture } from "./tasks.js";

export const LINGAM: Method[] = [{ name: "direct-lingam" }];

export function sensorPanels(scene: Scene<Picture>): TemplateResult {
  const { view, report } = scene;
  const { findings, trueSources } = view;
  const layout = graphLayout(findings.variables, trueSources?.edges ?? report?.edges);
  const panel = (id: string, title: string, edges: ShownEdge[], caption: string) =>
    html`<section class="card panel" data-panel=${id}><h3>${title}</h3>${graphFigure(layout, edges, { title, caption })}</section>`;
  const error = (rmse?: number) => (rmse === undefined ? "" : ` RMSE of the weights: ${fixed(rmse, 3)}.`);
  function lingam([rival]: Rival[]): TemplateResult {
    const { edges = [], score } = rival?.report ?? {};
    const caption =
      rival?.error?.message ?? `It takes each reading at face value.${error(score?.sources?.rmse)}`;
    return panel("race", "DirectLiNGAM", score?.graph?.edges ?? edges, caption);
  }
  const ours = trueSources?.graphs[0]?.edges ?? findings.edges ?? [];
  const ties = (findings.sources?.rivals ?? []).map(({ edges, gap }, at) =>
    panel(
      "ties",
      `Rival graph ${at + 1}`,
      trueSources?.graphs[at + 1]?.edges ?? edges,
      `It trails ours by ${fixed(gap, 1)}, and less than 6 is a tie.`,
    ),
  );
  return html`
    ${trueSources ? panel("truth", "The true graph", trueSources.edges, "Each variable is read with noise added.") : nothing}
    ${rivals(scene, LINGAM, lingam)}
    ${panel("found", "LFOICA", ours, `Each sensor’s noise is one more source.${error(report?.score?.sources?.rmse)}`)}
    ${ties} ${noisePanel(view)} ${curvePanel(scene, ["double", "", "wide"][(ties.length + (trueSources ? 0 : 2)) % 3])}`;
}

function noisePanel({ findings }: Picture): TemplateResult {
  const noises = Array.from(
    findings.sources?.sensorNoise ?? [],
    (noise, at) =>
      html`<dt>${shorten(findings.variables[at] ?? "")}</dt><dd>${number(Number(noise.toPrecision(2)))}</dd>`,
  );
  return html`<section class="card panel" data-panel="sensor-noise"><h3>Estimated sensor noise</h3>
    <dl class="scores">${noises}</dl>
    <p class="hint">Standard deviations. For a variable with no children this includes its own shock.</p>
  </section>`;
}
