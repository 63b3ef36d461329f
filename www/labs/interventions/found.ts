// What a stage has found, put in the true latents' order and names where it can be matched with them.
import { html, type TemplateResult } from "lit";
import type { Numbers, Stage, UnmixingScore } from "../../generated/unmix.js";
import { type GraphLayout, graphFigure, graphLayout } from "../../plots/graph.js";
import { heatFigure, largest } from "./heat.js";
import { targetFigure } from "./targets.js";
import type { Picture } from "./types.js";

export interface Found {
  view: Picture;
  stage: Stage;
  score?: UnmixingScore;
  /** Each with its position in the stage, and the sign that turns it the way of its true latent. */
  latents: { name: string; position: number; sign: number }[];
}

/** Defaults to the latest stage. */
export function foundAt(view: Picture, index = view.stages.length - 1): Found | undefined {
  const [stage, score] = [view.stages[index], view.trueLatents?.stages[index]];
  if (!stage) return undefined;
  const matched = score?.matched?.matching.map((position, truth) => ({
    name: view.trueLatents?.latents[truth] as string,
    position,
    sign: (score.weights[position]?.[truth] ?? 0) < 0 ? -1 : 1,
  }));
  const latents = matched ?? stage.latents.map((name, position) => ({ name, position, sign: 1 }));
  return { view, stage, score, latents };
}

export function trueLayout({ trueLatents }: Picture): GraphLayout | undefined {
  return trueLatents && graphLayout(trueLatents.latents, trueLatents.edges);
}

/** A gap with a reason, which nobody can take for a graph without edges. */
export function noGraph(heading: string, reason = ""): TemplateResult {
  return html`<div class="no-graph"><b>${heading}</b><p class="hint">${reason}</p></div>`;
}

/** `reason` stands in the place of a graph that is not claimed. */
export function foundGraph({ view, stage, score }: Found, title: string, reason?: string): TemplateResult {
  if (stage.claim === "undecided") return noGraph(stage.doubt ? "Undecided" : "No graph yet", reason);
  const marked = score?.matched?.graph.edges;
  const layout = (marked && trueLayout(view)) ?? graphLayout(stage.latents, stage.edges);
  const caption = stage.claim === "transitive-closure" ? "An arrow is a cause, direct or not." : undefined;
  return graphFigure(layout, marked ?? stage.edges, { title, caption });
}

export function foundTargets(
  { view, stage, score, latents }: Found,
  title: string,
): TemplateResult | undefined {
  const renamed = Object.entries(stage.targets).map(([label, hit]) => [
    label,
    latents.filter(({ position }) => hit.includes(stage.latents[position] as string)).map(({ name }) => name),
  ]);
  if (renamed.length === 0) return undefined;
  const truth = score?.matched && view.trueLatents?.targets;
  const names = latents.map(({ name }) => name);
  return targetFigure(title, view.environments, names, Object.fromEntries(renamed), truth);
}

export function foundMixing({ view, stage, latents }: Found, title: string): TemplateResult | undefined {
  if (stage.mixing.length === 0) return undefined;
  const values = latents.map(({ position, sign }) =>
    (stage.mixing[position] as Numbers).map((by) => sign * by),
  );
  const names = latents.map(({ name }) => name);
  return mixingFigure(view, names, values, title);
}

/** Generated data share the truth's scale. A table's columns have units of their own, so each gets its own. */
export function mixingFigure(
  view: Picture,
  rows: string[],
  values: Numbers[],
  title: string,
): TemplateResult {
  const shared = { title, rows, columns: view.variables };
  const caption = "Each latent’s effect on the variables";
  if (view.trueLatents) {
    return heatFigure({
      ...shared,
      caption: `${caption}, against the largest true one.`,
      values,
      scale: largest(view.trueLatents.mixing),
    });
  }
  const scales = view.variables.map((_, at) => largest([values.map((effects) => effects[at] as number)]));
  const shares = values.map((effects) => effects.map((effect, at) => effect / (scales[at] as number)));
  return heatFigure({ ...shared, caption: `${caption}, against each variable’s largest.`, values: shares });
}
