import { html, nothing, type PropertyValues, svg, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Edge } from "../generated/unmix.js";
import { arrow, curve, routeOf } from "../plots/graph-arrows.js";
import {
  boardLayout,
  distance,
  type GraphLayout,
  isOnNode,
  type Place,
  type Point,
} from "../plots/graph-layout.js";
import { cycleClosedBy, isSameEdge } from "../ui/graph-paths.js";
import { moveFocus } from "../ui/keys.js";
import { Part } from "../ui/part.js";

/** In pixels. The board is as wide as the narrowest panel, so that nodes keep a size fit for a finger. */
const [WIDTH, DRAG_PIXELS, DROP_PIXELS] = [268, 6, 7];
const INSTRUCTIONS = "Drag from a cause to its effect, or press each in turn. Repeat to remove the arrow.";

/** Edits the edges of an acyclic graph of up to 16 nodes, by mouse, touch or keyboard. */
@customElement("unmix-graph-editor")
export class GraphEditor extends Part {
  @property({ attribute: false }) nodes: string[] = [];
  @property({ attribute: false }) edges: Edge[] = [];
  /** Nodes that are not observed. They are dashed. */
  @property({ attribute: false }) hiddenNodes: string[] = [];
  /** Asks for an edge to be added or removed. It never asks for a cycle. */
  @property({ attribute: false }) onEdit!: (edge: Edge, isPresent: boolean) => void;

  /** The node that the next arrow starts from. */
  @state() private source?: string;
  @state() private pointer?: Point;
  @state() private refused?: Edge[];
  @state() private news = "";
  #press?: { node: string; at: Point };
  #hasDragged = false;

  get #layout(): GraphLayout {
    return boardLayout(this.nodes, WIDTH);
  }

  #place(node: string): Place {
    return this.#layout.places.get(node) as Place;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("edges")) this.refused = undefined;
    if (this.source !== undefined && !this.nodes.includes(this.source)) this.source = undefined;
  }

  #start(source: string | undefined): void {
    [this.source, this.refused] = [source, undefined];
    this.news = source === undefined ? "" : `From ${source}: now choose its effect.`;
  }

  #toggle(edge: Edge): void {
    const isNew = !this.edges.some((other) => isSameEdge(edge, other));
    this.#start(undefined);
    this.refused = isNew ? cycleClosedBy(this.edges, edge) : undefined;
    if (this.refused) return;
    this.news = `${isNew ? "Added" : "Removed"} ${edge.from} → ${edge.to}.`;
    this.onEdit(edge, isNew);
  }

  #choose(node: string): void {
    if (this.source === undefined) this.#start(node);
    else if (this.source === node) this.#start(undefined);
    else this.#toggle({ from: this.source, to: node });
  }

  #onClick({ detail }: MouseEvent, node: string): void {
    // A drag by mouse ends in a click too. One from the keyboard has no click count.
    if (!this.#hasDragged || detail === 0) this.#choose(node);
  }

  #onPointer(event: PointerEvent, node: string): void {
    const button = event.currentTarget as HTMLElement;
    const { left, top } = (button.parentElement as HTMLElement).getBoundingClientRect();
    const at: Point = [event.clientX - left, event.clientY - top];
    if (event.type === "pointerdown") {
      [this.#press, this.#hasDragged] = [{ node, at }, false];
      button.setPointerCapture(event.pointerId);
    } else if (event.type === "pointermove") {
      if (!this.#press || (!this.#hasDragged && distance(at, this.#press.at) <= DRAG_PIXELS)) return;
      this.#hasDragged = true;
      this.#start(node);
      this.pointer = at;
    } else {
      const to = this.nodes.find((other) => isOnNode(this.#layout, this.#place(other).at, at, DROP_PIXELS));
      if (this.pointer && (to === undefined || event.type === "pointercancel")) this.#start(undefined);
      else if (this.pointer && to !== undefined && to !== node) this.#toggle({ from: node, to });
      this.#press = this.pointer = undefined;
    }
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === "Escape") this.#start(undefined);
    moveFocus(event, this.querySelectorAll("button"));
  }

  protected override render(): TemplateResult {
    const { refused, source, pointer } = this;
    const layout = this.#layout;
    const known = this.edges.filter(({ from, to }) => this.nodes.includes(from) && this.nodes.includes(to));
    const cycle = refused && [refused[0]?.from, ...refused.map(({ to }) => to)].join(" → ");
    return html`<div class="board" role="group" aria-label="Causal graph" style="width: ${WIDTH}px; height: ${layout.height}px">
        <svg class="graph" width=${WIDTH} height=${layout.height} aria-hidden="true">
          ${known.map((edge) => this.#edge(edge))}
          ${refused?.[0] ? svg`<g class="refused proposed">${arrow(routeOf(layout, refused[0], true))}</g>` : nothing}
          ${source !== undefined && pointer ? svg`<g class="proposed">${arrow(curve([this.#place(source).at, pointer]))}</g>` : nothing}
        </svg>
        ${this.nodes.map((node) => this.#node(node))}
      </div>
      <p class="hint" role="status">
        ${cycle ? html`<b data-outcome="wrong">Refused: ${cycle} would be a cycle, and nothing can cause itself.</b>` : this.news || INSTRUCTIONS}
      </p>`;
  }

  #edge(edge: Edge): TemplateResult {
    const isInCycle = this.refused?.some((other) => isSameEdge(edge, other));
    return svg`<g class="edge ${isInCycle ? "refused" : ""}" @click=${() => this.#toggle(edge)}>
      <title>Remove ${edge.from} → ${edge.to}</title>${arrow(routeOf(this.#layout, edge))}
    </g>`;
  }

  #node(node: string): TemplateResult {
    const { at, lines } = this.#place(node);
    const [across, down] = this.#layout.reach;
    const isHidden = this.hiddenNodes.includes(node);
    const effects = this.edges.filter(({ from }) => from === node).map(({ to }) => to);
    const label = [node, isHidden && "hidden", effects.length > 0 && `causes ${effects.join(", ")}`];
    const onPointer = (event: PointerEvent) => this.#onPointer(event, node);
    return html`<button style="left: ${at[0]}px; top: ${at[1]}px; width: ${2 * across}px; height: ${2 * down}px"
      title=${node} ?data-hidden=${isHidden} aria-pressed=${node === this.source} aria-label=${label.filter(Boolean).join(", ")}
      @click=${(event: MouseEvent) => this.#onClick(event, node)} @keydown=${this.#onKey}
      @pointerdown=${onPointer} @pointermove=${onPointer} @pointerup=${onPointer} @pointercancel=${onPointer}>${lines.join("\n")}</button>`;
  }
}
