// What a graph's edges and marks mean, as a legend and in words.
import { html, nothing, svg, type TemplateResult } from "lit";
import type { Claim, EdgeKind, EdgeMark, FoundEdge } from "../generated/unmix.js";
import { number } from "../ui/format.js";
import { arrow, curve } from "./graph-arrows.js";
import type { Point } from "./graph-layout.js";

/** A found edge, with its mark if it has been held against the truth. */
export type ShownEdge = FoundEdge & { mark?: EdgeMark };

export const CLAIMS: Record<Claim, [name: string, meaning: string]> = {
  dag: ["A DAG", "Each arrow is a direct cause."],
  "equivalence-class": ["An equivalence class", "A line with no arrowhead could point either way."],
  "ancestral-graph": ["An ancestral graph", "It allows for hidden causes, and a circle is an open end."],
  "transitive-closure": ["A transitive closure", "Each arrow is a cause, direct or not."],
  lagged: ["A graph across time", "Each arrow acts from one step to the next."],
  undecided: ["No graph", "The lack of an edge means nothing here."],
};

const KINDS: Record<EdgeKind, [symbol: string, meaning: string]> = {
  directed: ["→", "causes"],
  undirected: ["—", "either way"],
  bidirected: ["↔", "hidden common cause"],
  "partly-directed": ["o→", "causes, or hidden cause"],
  "partly-undirected": ["—o", "causes, or selects the rows"],
  unresolved: ["o—o", "either way, or hidden cause"],
};

/** A sign on the edge tells each mistake apart without colour. A missing edge is dashed instead. */
const MARKS: Record<EdgeMark, [meaning: string, sign?: string]> = {
  right: ["right"],
  reversed: ["reversed", "M-2 3.5v-7h2.2a1.9 1.9 0 0 1 0 3.8H-2m2.2 0l2.2 3.2"],
  "other-kind": ["wrong kind", "M-3.5-1.5h7M-3.5 1.5h7M1.5-3.8l-3 7.6"],
  extra: ["extra", "M-3.5 0h7M0-3.5v7"],
  missing: ["missing"],
};

export function hasSign({ mark }: ShownEdge): boolean {
  return mark !== undefined && MARKS[mark][1] !== undefined;
}

export function sign(mark: EdgeMark | undefined, [x, y]: Point): TemplateResult | typeof nothing {
  const d = mark && MARKS[mark][1];
  return d
    ? svg`<g class="sign" transform="translate(${x} ${y})"><circle r="6.5" /><path d=${d} /></g>`
    : nothing;
}

export function weightText(weight: number): string {
  return number(Number(weight.toPrecision(Math.abs(weight) < 0.1 ? 1 : 2)));
}

export function edgeText({ from, to, kind, weight, mark }: ShownEdge): string {
  const weighed = weight === undefined ? "" : `, weight ${weightText(weight)}`;
  return `${from} ${KINDS[kind][0]} ${to}${weighed}${mark ? `: ${MARKS[mark][0]}` : ""}`;
}

/** Explains the marks and kinds that occur among these edges, which may come from several graphs. */
export function graphLegend(edges: ShownEdge[], hasHidden = false): TemplateResult | typeof nothing {
  const line = curve([
    [1, 8],
    [35, 8],
  ]);
  const entry = (sample: unknown, meaning: string) =>
    html`<li><svg class="graph" width="36" height="16" aria-hidden="true">${sample}</svg>${meaning}</li>`;
  const marks = (Object.keys(MARKS) as EdgeMark[])
    .filter((mark) => edges.some((edge) => edge.mark === mark))
    .map((mark) => entry(svg`<g data-mark=${mark}>${arrow(line)}${sign(mark, [14, 8])}</g>`, MARKS[mark][0]));
  const kinds = (Object.keys(KINDS) as EdgeKind[])
    .filter((kind) => kind !== "directed" && edges.some((edge) => edge.kind === kind))
    .map((kind) => entry(arrow(line, kind), KINDS[kind][1]));
  const hidden = svg`<g class="node hidden"><rect x="2" y="1" width="32" height="14" rx="7" /></g>`;
  const entries = [...marks, ...kinds, ...(hasHidden ? [entry(hidden, "hidden")] : [])];
  return entries.length ? html`<ul class="graph-legend" aria-label="Legend">${entries}</ul>` : nothing;
}
