// The truth and the two methods' answers, side by side.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Scene } from "../../desk/player.js";
import type { TrueLatents } from "../../generated/unmix.js";
import { type GraphLayout, graphFigure } from "../../plots/graph.js";
import { fixed } from "../../ui/format.js";
import {
  type Found,
  foundAt,
  foundGraph,
  foundMixing,
  foundTargets,
  mixingFigure,
  noGraph,
  trueLayout,
} from "./found.js";
import { targetFigure } from "./targets.js";
import { type Contender, type Picture, TITLES } from "./types.js";

export function comparison(
  { experiment: { data }, session, view }: Scene<Picture>,
  contenders: Contender[],
): TemplateResult {
  const truth = view.trueLatents;
  const isNoisy = data.kind === "multi-node" && Boolean(data.sensorNoise);
  const key = truth
    ? `Found latents take the names of the true ones that they match. SHD counts wrong edges, so 0 is perfect.
       MCC is the mean correlation of the true latents with the unmixed variables, so 1 is perfect.
       ${isNoisy ? "The verdict’s MCC differs, because its latents also have the sensor noise filtered out." : ""}`
    : "Each method numbers its latents in its own order, causes first.";
  return html`<section class="card panel" data-panel="found">
    <h3>${truth ? "Recovered against true" : "What the two methods find"}</h3>
    <div class="answers">
      ${truth ? guard([session], () => truthColumn(view, truth)) : nothing}
      ${contenders.map((one) => guard([session, one.view?.stages.length, one.isDone, one.error], () => answerColumn(one)))}
    </div>
    <p class="hint">${key} Blue is positive and orange is negative.</p>
  </section>`;
}

/** The parts line up across the columns. */
function column(title: string, parts: unknown[], badge?: string): TemplateResult {
  return html`<article aria-label=${title}>
    <h4>${title} ${badge ? html`<span class="badge">${badge}</span>` : nothing}</h4>
    ${parts.map((part) => html`<div>${part}</div>`)}
  </article>`;
}

function truthColumn(view: Picture, { latents, edges, targets, mixing }: TrueLatents): TemplateResult {
  return column("The truth", [
    graphFigure(trueLayout(view) as GraphLayout, edges, { title: "The true graph" }),
    nothing,
    targetFigure("The true targets", view.environments, latents, targets),
    mixingFigure(view, latents, mixing, "The true mixing"),
  ]);
}

function answerColumn({ name, view, isDone, error }: Contender): TemplateResult {
  const title = TITLES[name];
  if (error) return column(title, [noGraph("Refused", error.message)]);
  const found = view && foundAt(view);
  if (!found) return column(title, [noGraph("No graph yet")]);
  const { doubt, claim } = found.stage;
  const status = doubt && claim !== "undecided" ? "search failed" : undefined;
  const parts = [
    foundGraph(found, `${title}, its graph`, doubt?.message),
    html`${scores(found)} ${status ? html`<p class="hint">${doubt?.message}</p>` : nothing}`,
    foundTargets(found, `${title}, its targets`),
    foundMixing(found, `${title}, its mixing`),
  ];
  return column(title, parts, isDone ? status : "at work");
}

function scores({ view, stage, score }: Found): TemplateResult | typeof nothing {
  if (!score) return nothing;
  if (!score.matched) {
    return html`<p class="hint">It has ${stage.latents.length} of ${view.trueLatents?.latents.length} latents, so there are no scores.</p>`;
  }
  const { graph, mcc, wrongTargets } = score.matched;
  return html`<dl class="scores">
    <dt>${stage.claim === "transitive-closure" ? "SHD, against the true ancestors" : "SHD"}</dt>
    <dd>${stage.claim === "undecided" ? "no graph" : graph.shd}</dd>
    <dt>MCC</dt><dd>${fixed(mcc, 3)}</dd>
    <dt>Wrong targets</dt><dd>${Object.keys(stage.targets).length > 0 ? wrongTargets : "–"}</dd>
  </dl>`;
}
