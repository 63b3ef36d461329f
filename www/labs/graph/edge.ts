// What there is to say about the edge that the user has picked.
import { areaY, lineY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import type { Edge, EdgeMechanism } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { edgeText, type ShownEdge, weightText } from "../../plots/graph-key.js";
import { cloud, extent, plane } from "../../plots/plane.js";
import { courseOf } from "../../plots/words.js";
import { shorten } from "../../ui/format.js";
import type { Picture } from "./methods.js";

/** The edge whose curve stands out most from its band, which makes the best first example. */
export function clearestEdge({ mechanisms }: Picture): Edge | undefined {
  const clarity = ({ low, median, high }: EdgeMechanism) =>
    (Math.max(...median) - Math.min(...median)) / (Math.max(...high) - Math.min(...low));
  return mechanisms.toSorted((one, other) => clarity(other) - clarity(one))[0];
}

export function edgeDetails({ mechanisms }: Picture, edge: ShownEdge, useFlow?: () => void): TemplateResult {
  const ends = [edge.from, edge.to];
  const mechanism = mechanisms.find(({ from, to }) => ends.includes(from) && ends.includes(to));
  return html`<p><b>${edgeText(edge)}</b></p>
    ${mechanism && edge.mark !== "missing" ? mechanismFigure(mechanism, edge) : html`<p>${inWords(edge)}</p>`}
    ${useFlow ? html`<p><button @click=${useFlow}>Fit curves with the order flow</button></p>` : nothing}`;
}

function inWords({ from, to, weight, mark }: ShownEdge): string {
  if (mark === "missing") return "The method did not find this edge, so it has fitted nothing for it.";
  return weight === undefined
    ? "This method says which edges there are, and gives no curve for them."
    : `A straight line: with its other causes held fixed, ${to} changes by ${weightText(weight)} for each unit of ${from}.`;
}

function mechanismFigure(
  { from, to, others, at, low, median, high, points }: EdgeMechanism,
  { kind }: ShownEdge,
): TemplateResult {
  const recipe = () =>
    plane(
      { label: from, domain: [at[0] as number, at.at(-1) as number] },
      { label: to, domain: extent(Float64Array.of(...low, ...high, ...points[1])) },
      [
        areaY(at, { x: at, y1: low, y2: high, fill: "var(--forward)", fillOpacity: 0.18 }),
        cloud(...points),
        lineY(median, { x: at, stroke: "var(--forward)", strokeWidth: 2.5 }),
      ],
    );
  const held = others.length
    ? `, with ${others.map((name) => shorten(name)).join(", ")} held at the median`
    : "";
  const doubt = kind === "directed" ? "" : " The reverse direction fits as well.";
  return figure(recipe, {
    caption: `The median of ${shorten(to)} and a band that holds 90% of it${held}.${doubt}`,
    description: `${to} against ${from}. Its median ${courseOf(median)}.`,
    height: 250,
  });
}
