import { html, nothing, svg, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Edge } from "../generated/unmix.js";
import { isSameEdge } from "../ui/graph-paths.js";
import { moveFocus } from "../ui/keys.js";
import { Part } from "../ui/part.js";
import { nextTask } from "./figure.js";
import { arrow, type Route, routeOf } from "./graph-arrows.js";
import { edgeText, graphLegend, hasSign, type ShownEdge, sign, weightText } from "./graph-key.js";
import { distance, type GraphLayout, type Place, type Point } from "./graph-layout.js";

export { CLAIMS, graphLegend, type ShownEdge } from "./graph-key.js";
export { type GraphLayout, graphLayout } from "./graph-layout.js";

export interface GraphOptions {
  /** What the graph is, such as "The true graph", for screen readers. */
  title: string;
  caption?: string | TemplateResult;
  /** Nodes that are not observed. They are dashed, and their edges faint. */
  hidden?: string[];
  /** Nodes of a shared layout that this graph does not have. */
  without?: string[];
  /** Whether to write weights on the edges. By default they are, unless there are too many to read. */
  weights?: boolean;
  /** Defaults to true. Graphs side by side can share one `graphLegend` instead. */
  legend?: boolean;
  selectedEdge?: Edge;
  selectedNode?: string;
  /** With these, edges or nodes can be chosen by pointer and keyboard. */
  onEdge?: (edge: ShownEdge) => void;
  onNode?: (name: string) => void;
}

const MOST_WEIGHTS = 14;
/** A graph with more nodes is drawn in a task of its own, since several at once would block the page. */
const MOST_AT_ONCE = 40;
/** Where along an edge its label may go, the best first. */
const LABEL_SHARES = [0.5, 0.38, 0.62, 0.27, 0.72];

/** Draws `FoundEdge`s or `MarkedEdge`s over a `graphLayout`, with a legend and a text form. */
export function graphFigure(layout: GraphLayout, edges: ShownEdge[], options: GraphOptions): TemplateResult {
  return html`<unmix-graph .layout=${layout} .edges=${edges} .options=${options}></unmix-graph>`;
}

@customElement("unmix-graph")
export class GraphElement extends Part {
  @property({ attribute: false }) layout!: GraphLayout;
  @property({ attribute: false }) edges: ShownEdge[] = [];
  @property({ attribute: false }) options!: GraphOptions;

  /** The node under the pointer. Other nodes' edges fade, which makes a dense graph readable. */
  @state() private spotlit?: string;
  @state() private showsText = false;

  protected override async scheduleUpdate(): Promise<void> {
    if (this.layout.places.size > MOST_AT_ONCE) await nextTask();
    super.scheduleUpdate();
  }

  protected override render(): TemplateResult {
    const { width, height, places, hasDots } = this.layout;
    const { title, caption, hidden = [], without = [], legend = true, onEdge, onNode } = this.options;
    const nodes = [...places].filter(([name]) => !without.includes(name));
    const names = new Set(nodes.map(([name]) => name));
    const edges = this.edges.filter(({ from, to }) => names.has(from) && names.has(to));
    const signsLast = edges.toSorted((one, other) => Number(hasSign(one)) - Number(hasSign(other)));
    const room = edges.some(({ from, to }) => from === to) ? 30 : 0;
    const found = edges.filter(({ mark }) => mark !== "missing").length;
    const onToggle = ({ target }: Event) => (this.showsText = (target as HTMLDetailsElement).open);
    return html`<figure>
      <svg class="graph" ?data-dots=${hasDots} viewBox="0 ${-room} ${width} ${height + 2 * room}"
        style="max-width: ${width * (hasDots ? 1.7 : 1.25)}px" role=${onEdge || onNode ? "group" : "img"}
        aria-label="${title}: ${nodes.length} nodes and ${found} ${found === 1 ? "edge" : "edges"}.">
        <g>${this.#edges(signsLast)}</g>
        <g>${nodes.map(([name, place], index) => this.#node(name, place, index))}</g>
      </svg>
      <figcaption>
        ${legend ? graphLegend(edges, hidden.length > 0) : nothing} ${caption}
        <details class="graph-text" @toggle=${onToggle}>
          <summary aria-label="${title} as text">As text</summary>
          ${this.showsText ? textForm(edges, hidden) : nothing}
        </details>
      </figcaption>
    </figure>`;
  }

  #edges(edges: ShownEdge[]): TemplateResult[] {
    const { hidden = [], weights = edges.length <= MOST_WEIGHTS, selectedEdge, onEdge } = this.options;
    const pairs = new Set(edges.map(({ from, to }) => JSON.stringify([from, to])));
    const selected = edges.findIndex((edge) => selectedEdge && isSameEdge(edge, selectedEdge));
    const taken: Point[] = [];
    return edges.map((edge, index) => {
      const { from, to, kind, mark, weight } = edge;
      const route = routeOf(this.layout, edge, pairs.has(JSON.stringify([to, from])));
      const label = weights && weight !== undefined ? weightText(weight) : undefined;
      const signAt = hasSign(edge) && claimSpot(route, taken);
      const labelAt = label !== undefined && claimSpot(route, taken);
      const isFaded = this.spotlit !== undefined && this.spotlit !== from && this.spotlit !== to;
      const drawing = svg`<g data-mark=${mark ?? nothing} ?data-faded=${isFaded} ?data-hidden=${hidden.includes(from) || hidden.includes(to)}>
        ${guard([route, kind], () => arrow(route, kind))}${signAt ? sign(mark, signAt) : nothing}
        ${labelAt ? svg`<text class="weight" x=${labelAt[0]} y=${labelAt[1]}>${label}</text>` : nothing}
      </g>`;
      if (!onEdge) return svg`<g><title>${edgeText(edge)}</title>${drawing}</g>`;
      return choice(drawing, edgeText(edge), index === selected, index === Math.max(selected, 0), () =>
        onEdge(edge),
      );
    });
  }

  #node(name: string, place: Place, index: number): TemplateResult {
    const { hidden = [], selectedNode, onNode } = this.options;
    const [across, down] = this.layout.reach;
    const drawing = svg`<g class="node ${hidden.includes(name) ? "hidden" : ""}" transform="translate(${place.at.join(" ")})"
      @pointerenter=${() => (this.spotlit = name)} @pointerleave=${() => (this.spotlit = undefined)}>
      <rect x=${-across} y=${-down} width=${2 * across} height=${2 * down} rx=${down} />
      ${nameOf(place, this.layout)}
    </g>`;
    if (!onNode) return svg`<g><title>${name}</title>${drawing}</g>`;
    const isStop = this.layout.places.has(selectedNode as string) ? name === selectedNode : index === 0;
    return choice(drawing, name, name === selectedNode, isStop, () => onNode(name));
  }
}

/** One of a group of buttons, which share one tab stop. The arrow keys move among them. */
function choice(
  drawing: unknown,
  label: string,
  isOn: boolean,
  isStop: boolean,
  choose: () => void,
): TemplateResult {
  function onKey(event: KeyboardEvent): void {
    moveFocus(event, (event.currentTarget as Element).parentElement?.children ?? []);
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  }
  return svg`<g role="button" tabindex=${isStop ? 0 : -1} aria-pressed=${isOn}
    @click=${choose} @keydown=${onKey}><title>${label}</title>${drawing}</g>`;
}

function nameOf({ at: [x, y], lines }: Place, { hasDots, width, height }: GraphLayout): unknown {
  if (!hasDots)
    return lines.map((line, row) => svg`<text y=${12 * (row - (lines.length - 1) / 2)}>${line}</text>`);
  // Along the spoke, and never upside down.
  const side = x < width / 2 ? -1 : 1;
  const degrees = (Math.atan2(side * (y - height / 2), side * (x - width / 2)) * 180) / Math.PI;
  return svg`<text transform="rotate(${degrees})" x=${8 * side} style="text-anchor: ${side < 0 ? "end" : "start"}">${lines[0]}</text>`;
}

/** The point of a route that is clearest of the labels so far. It joins them. */
function claimSpot(route: Route, taken: Point[]): Point {
  const spots = LABEL_SHARES.map((share): Point => route[Math.floor(share * route.length)] ?? [0, 0]);
  const rooms = spots.map((spot) => Math.min(26, ...taken.map((other) => distance(spot, other))));
  const spot = spots[rooms.indexOf(Math.max(...rooms))] as Point;
  taken.push(spot);
  return spot;
}

function textForm(edges: ShownEdge[], hidden: string[]): TemplateResult {
  const lines = [
    ...(edges.length ? edges.map(edgeText) : ["No edges."]),
    ...hidden.map((name) => `${name} is hidden`),
  ];
  return html`<ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
}
