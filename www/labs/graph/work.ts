// How a method goes about it. Each shows only the parts that it has.
import { dot, lineY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import type { GraphView, Removal, Trace } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { weightText } from "../../plots/graph-key.js";
import { heatMap } from "../../plots/heat.js";
import { plane, type Range } from "../../plots/plane.js";
import { number, shorten } from "../../ui/format.js";

const SHOWN_REMOVALS = 8;

export function workFigures(view: GraphView): TemplateResult {
  const { order, strengths, removals, traces } = view;
  return html`<div class="work">
    ${order.length ? orderList(order) : nothing} ${strengths.length ? strengthFigure(view) : nothing}
    ${removals.length ? removalList(removals) : nothing} ${traces.filter(({ values }) => values.length).map(traceFigure)}
  </div>`;
}

function orderList(order: string[]): TemplateResult {
  return html`<figure>
    <ol class="order">${order.map((name) => html`<li title=${name}>${shorten(name, 16)}</li>`)}</ol>
    <figcaption>The causal order. A variable may have only earlier ones as its causes.</figcaption>
  </figure>`;
}

function strengthFigure({ variables, strengths }: GraphView): TemplateResult {
  function recipe() {
    const strongest = Math.max(...strengths.map((row) => Math.max(...row))) || 1;
    const shades = strengths.map((row) => row.map((strength) => strength / strongest));
    return heatMap(variables, variables, shades, (from, to) => weightText(strengths[from]?.[to] ?? 0));
  }
  return figure(recipe, {
    caption:
      "The strength of each possible edge, from its row to its column. Cycles fade as the constraint tightens.",
    description: "Heat map of the strength of each possible edge. The graph shows the strong ones.",
    height: 260,
  });
}

function removalList(removals: Removal[]): TemplateResult {
  const names = (all: string[], joint: string) => all.map((name) => shorten(name, 16)).join(joint);
  const line = ({ between, given, p }: Removal) =>
    html`<dt><b>${names(between, " — ")}</b> ${given.length ? `given ${names(given, ", ")}` : "outright"}</dt>
      <dd>p = ${number(Number(p.toPrecision(2)))}</dd>`;
  return html`<figure>
    <dl class="scores removals">${removals.slice(-SHOWN_REMOVALS).map(line)}</dl>
    <figcaption>The latest edges to be removed, because their ends tested as independent.</figcaption>
  </figure>`;
}

function traceFigure({ label, values, logarithmic }: Trace): TemplateResult {
  function recipe() {
    const heights = [...values].map((value) => (logarithmic ? Math.log10(value) : value));
    const finite = heights.filter(Number.isFinite);
    const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
    const room = 0.08 * (high - low) || 1;
    const domain: Range = [low - room, high + room];
    const marks = [
      lineY(heights, { stroke: "var(--forward)", strokeWidth: 2 }),
      dot([[heights.length - 1, heights.at(-1)]], { fill: "var(--forward)" }),
    ];
    const rounds: Range = [0, Math.max(heights.length, 8)];
    return plane(
      { label: "round", domain: rounds },
      { label: logarithmic ? "power of ten" : "", domain },
      marks,
    );
  }
  const [first, last] = [values[0], values.at(-1)].map((value = 0) => number(Number(value.toPrecision(3))));
  return figure(recipe, {
    caption: html`${label}: <b>${last}</b>`,
    description: `${label}, from ${first} to ${last} over ${values.length} rounds.`,
    height: 170,
  });
}
