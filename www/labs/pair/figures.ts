import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Desk } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import type { ModelScore, ModelView, PairView, Report } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { lossFigure } from "../../plots/losses.js";
import { cloud, plane } from "../../plots/plane.js";
import { scatterInWords } from "../../plots/words.js";
import { fixed } from "../../ui/format.js";
import { densityFigures } from "./densities.js";
import { equationFigures } from "./equations.js";
import { axis, identity } from "./models.js";
import "./warp.js";
import "./what-if.js";

export function figures(scene: Scene<PairView>, desk: Desk): TemplateResult {
  const hasDensities = scene.view.models.some(({ density }) => density);
  return html`<div class="figures">
    ${guard([scene], () => (hasDensities ? stacksLayout(scene) : equationsLayout(scene)))}
    ${
      scene.report
        ? html`<unmix-what-if class="card panel wide" data-panel="what-if" .scene=${scene} .query=${desk.experiment.queries?.[0]} .onAsk=${desk.ask}></unmix-what-if>`
        : nothing
    }
  </div>`;
}

function equationsLayout({ view, report }: Scene<PairView>): TemplateResult {
  return html`
    <section class="card panel" data-panel="observed"><h3>Observed</h3>${observed(view)} ${losses(view, 170)}</section>
    ${view.models.map((model) => modelPanel(view, model, report, equationFigures(view, model)))}`;
}

function stacksLayout({ view, report }: Scene<PairView>): TemplateResult {
  return html`
    ${view.models.map((model) => modelPanel(view, model, report, densityFigures(view, model)))}
    <section class="card panel" data-panel="observed"><h3>Observed</h3>${observed(view)}</section>
    <section class="card panel double" data-panel="training"><h3>Training and validation loss</h3>${losses(view)}</section>
    <unmix-warp class="card panel wide" data-panel="warp" .view=${view}></unmix-warp>`;
}

function observed(view: PairView): TemplateResult {
  const { points, variables, outside } = view;
  const count = `${points[0].length.toLocaleString("en")} points`;
  return figure(() => plane(axis(view, 0), axis(view, 1), [cloud(...points)]), {
    caption: outside ? `${count}, with ${outside} beyond the frame.` : `${count}.`,
    description: scatterInWords(variables[0], points[0], variables[1], points[1]),
  });
}

function losses(view: PairView, height?: number): TemplateResult {
  return lossFigure(
    view.models.map((model) => ({ ...identity(view, model), losses: model.losses })),
    height,
  );
}

function modelPanel(
  view: PairView,
  model: ModelView,
  report: Report | undefined,
  body: unknown,
): TemplateResult {
  const { label, color } = identity(view, model);
  const score = report?.evidence?.models[view.models.indexOf(model)];
  const isBest = Boolean(report?.direction?.decided) && score?.cause === report?.direction?.cause;
  return html`<section class="card panel" data-panel="models" data-name="The fitted models" style="--tint: ${color}" ?data-best=${isBest}>
    <h3>${label} ${isBest ? html`<span class="badge">favoured</span>` : nothing}</h3>
    ${body} ${scores(model, score)}
  </section>`;
}

function scores({ losses }: ModelView, score?: ModelScore): TemplateResult {
  const loss = score?.loss ?? losses.validation.at(-1) ?? losses.training.at(-1);
  return html`<dl class="scores">
    <dt>${losses.validation.length ? "Validation loss" : "Loss"}, nats per row</dt>
    <dd>${loss === undefined ? "–" : fixed(loss, 3)}</dd>
    <dt>Leftover dependence (chance: 6)</dt>
    <dd>${score ? fixed(score.residualDependence, 1) : "–"}</dd>
  </dl>`;
}
