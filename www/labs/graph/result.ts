// What one method has found so far: a graph, or FastICA's sources.
import { html, type TemplateResult } from "lit";
import type { Scene } from "../../desk/player.js";
import type { Numbers, Report } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import {
  type GraphLayout,
  type GraphOptions,
  graphFigure,
  graphLayout,
  type ShownEdge,
} from "../../plots/graph.js";
import { weightText } from "../../plots/graph-key.js";
import { heatMap } from "../../plots/heat.js";
import { cloud, extent, plane } from "../../plots/plane.js";
import { inOrder } from "../../ui/names.js";
import type { Picture } from "./methods.js";

/** A method that starts from the complete graph has more than can be drawn quickly, or read. */
const MOST_EDGES = 250;
const MOST_POINTS = 1500;

/** One layout for the whole page. It suits the true graph, or else the main method's answer. */
export function layoutOf({ view, report }: Scene<Picture>): GraphLayout {
  const { edges = report?.edges, hidden = [] } = view.trueGraph ?? {};
  return graphLayout(inOrder([...view.variables, ...hidden]), edges);
}

/** Marked against the truth, if that is known and the method stands by a graph. */
export function edgesOf({ trueGraph, edges, claim }: Picture): ShownEdge[] {
  return trueGraph && claim !== "undecided" ? trueGraph.score.edges : edges;
}

export function foundGraph(layout: GraphLayout, view: Picture, options: GraphOptions): TemplateResult {
  const isCrowded = view.edges.length > MOST_EDGES;
  return graphFigure(layout, isCrowded ? [] : edgesOf(view), {
    ...options,
    without: view.trueGraph?.hidden,
    ...(isCrowded && { caption: `${view.edges.length.toLocaleString("en")} edges are too many to draw.` }),
  });
}

export function mixingFigure({ variables, mixing = {} }: Report): TemplateResult {
  const [sources, columns] = [Object.keys(mixing), Object.values(mixing)];
  const entries = variables.map((_, row) => columns.map((column) => column[row] as number));
  // Each variable has its own units, so its row has its own scale.
  const shades = entries.map((row) => row.map((entry) => entry / Math.max(...row.map(Math.abs))));
  const strongest = shades.map(
    (row, at) => `${variables[at]}: ${sources[row.findIndex((shade) => Math.abs(shade) === 1)]}`,
  );
  return figure(
    () => heatMap(sources, variables, shades, (row, column) => weightText(entries[row]?.[column] ?? 0)),
    {
      caption:
        "How much of each source (across) is in each variable (down). Blue adds, and orange subtracts.",
      description: `The mixing matrix. Each variable’s strongest source: ${strongest.join(", ")}.`,
      height: 280,
    },
  );
}

export function sourcesFigure({ latents = {} }: Report): TemplateResult {
  const [first, second] = Object.entries(latents).map(([label, values]: [string, Numbers]) => {
    const shown = values.slice(0, MOST_POINTS);
    return { label, domain: extent(shown), shown };
  });
  if (!first || !second) return html``;
  return figure(() => plane(first, second, [cloud(first.shown, second.shown)]), {
    caption: "Independent sources line up with the axes: knowing one says nothing about the other.",
    description: `Scatter plot of ${second.label} against ${first.label}.`,
    height: 240,
  });
}
