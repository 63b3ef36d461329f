import { areaX, arrow, dot, type Markish, ruleX } from "@observablehq/plot";
import type { TemplateResult } from "lit";
import type { Scene } from "../../desk/player.js";
import type { PairAnswer, PairView, Query } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { cloud, plane, type Range } from "../../plots/plane.js";
import { axis, bands, identity, sides } from "./models.js";

const MARKER = "var(--marker)";

/** The data against the variable that is set, with the other one's distribution standing on that value. */
export function whatIfPlot(
  { view, report }: Scene<PairView>,
  shown?: { query: Query; answer: PairAnswer },
): TemplateResult {
  const [set, other] = sides(view.variables.indexOf(shown?.query.set ?? report?.direction?.cause ?? ""));
  const model = view.models[set];
  const recipe = () => {
    const fit =
      shown?.answer.responds && model?.equation
        ? bands(model.equation, identity(view, model).color)
        : undefined;
    return plane(axis(view, set), axis(view, other), [
      fit?.areas,
      cloud(view.points[set], view.points[other], { opacity: 0.4 }),
      fit?.median,
      shown && distribution(shown.query, shown.answer, view.frame[set]),
      shown && counterfactual(shown.query, shown.answer),
    ]);
  };
  return figure(recipe, {
    caption: "Drag across the plot to set the value. Click a point to see where it would have been.",
    description: `The distribution of ${view.variables[other]} when ${view.variables[set]} is set.`,
    height: 300,
  });
}

function distribution({ to }: Query, { values, densities }: PairAnswer, [low, high]: Range): Markish {
  // It stands on whichever side of the line has room.
  const reach = ((to > low + 0.85 * (high - low) ? -0.13 : 0.13) * (high - low)) / Math.max(...densities);
  const x2 = densities.map((density) => to + reach * density);
  return [
    areaX(values, { y: values, x1: to, x2, fill: MARKER, fillOpacity: 0.35, stroke: MARKER }),
    ruleX([to], { stroke: MARKER, strokeWidth: 2 }),
  ];
}

function counterfactual({ set, to, observed }: Query, { variable, counterfactual }: PairAnswer): Markish {
  if (!observed) return undefined;
  const [x1, y1, x2, y2] = [observed[set], observed[variable], to, counterfactual];
  return [
    arrow([{ x1, y1, x2, y2 }], {
      x1: "x1",
      y1: "y1",
      x2: "x2",
      y2: "y2",
      stroke: "var(--ink)",
      bend: 12,
      inset: 7,
    }),
    dot([[x1, y1]], { r: 5, fill: "var(--paper)", stroke: "var(--ink)", strokeWidth: 2 }),
    dot([[x2, y2]], { r: 5.5, fill: "var(--ink)", stroke: "var(--paper)" }),
  ];
}
