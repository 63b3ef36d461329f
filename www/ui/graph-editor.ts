import { html, nothing, type PropertyValues, svg, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Edge } from "../generated/unmix.js";
import { shorten } from "./format.js";
import { cycleClosedBy, isSameEdge } from "./graph-paths.js";
import { Part } from "./part.js";

type Point = [x: number, y: number];

/** In pixels. The board is as wide as the narrowest panel, so that nodes keep a size fit for a finger. */
const [WIDTH, NODE_RADIUS, DRAG_PIXELS] = [268, 18, 6];
const TURNS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const INSTRUCTIONS = "Drag from a cause to its effect, or press each in turn. Repeat to remove the arrow.";

/** Edits the edges of an acyclic graph, by mouse, touch or keyboard. */
@customElement("unmix-graph-editor")
export class GraphEditor extends Part {
  @property({ attribute: false }) nodes: string[] = [];
  @property({ attribute: false }) edges: Edge[] = [];
  /** Asks for an edge to be added or removed. It never asks for a cycle. */
  @property({ attribute: false }) onEdit!: (edge: Edge, isPresent: boolean) => void;

  /** The node that the next arrow starts from. */
  @state() private source?: string;
  @state() private pointer?: Point;
  @state() private refused?: Edge[];
  @state() private news = "";
  #press?: { node: string; at: Point };
  #hasDragged = false;

  get #height(): number {
    return this.nodes.length <= 2 ? 56 : Math.min(75 + 20 * this.nodes.length, 236);
  }

  /** Nodes stand on an ellipse, where no straight arrow runs through a third node. */
  #place(node: string): Point {
    const count = this.nodes.length;
    if (count === 1) return [WIDTH / 2, this.#height / 2];
    // Clockwise from the top left. Three nodes read better as a row with the middle one raised.
    const angles = this.nodes.map((_, index) => (2 * Math.PI * (index - (count === 3 ? 1 : 0.5))) / count);
    const heights = angles.map(Math.cos);
    const [top, bottom] = [Math.max(...heights), Math.min(...heights)];
    const angle = angles[this.nodes.indexOf(node)] as number;
    const down = count === 2 ? 0.5 : (top - Math.cos(angle)) / (top - bottom);
    const margin = NODE_RADIUS + 8;
    return [WIDTH / 2 + Math.sin(angle) * (WIDTH / 2 - margin), margin + down * (this.#height - 2 * margin)];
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
      const to = this.nodes.find((other) => distance(at, this.#place(other)) <= 1.5 * NODE_RADIUS);
      if (this.pointer && (to === undefined || event.type === "pointercancel")) this.#start(undefined);
      else if (this.pointer && to !== undefined && to !== node) this.#toggle({ from: node, to });
      this.#press = this.pointer = undefined;
    }
  }

  #onKey(event: KeyboardEvent, index: number): void {
    if (event.key === "Escape") this.#start(undefined);
    const turn = TURNS[event.key];
    if (!turn) return;
    event.preventDefault();
    [...this.querySelectorAll("button")].at((index + turn) % this.nodes.length)?.focus();
  }

  protected override render(): TemplateResult {
    const { refused, source, pointer } = this;
    const known = this.edges.filter(({ from, to }) => this.nodes.includes(from) && this.nodes.includes(to));
    const cycle = refused && [refused[0]?.from, ...refused.map(({ to }) => to)].join(" → ");
    return html`<div class="board" role="group" aria-label="Causal graph" style="width: ${WIDTH}px; height: ${this.#height}px">
        <svg width=${WIDTH} height=${this.#height} aria-hidden="true">
          ${known.map((edge) => this.#edge(edge))}
          ${refused?.[0] ? svg`<g class="refused proposed">${this.#arrowOf(refused[0], 5)}</g>` : nothing}
          ${source !== undefined && pointer ? svg`<g class="proposed">${arrow(this.#place(source), pointer, 0)}</g>` : nothing}
        </svg>
        ${this.nodes.map((node, index) => this.#node(node, index))}
      </div>
      <p class="hint" role="status">
        ${cycle ? html`<b data-outcome="wrong">Refused: ${cycle} would be a cycle, and nothing can cause itself.</b>` : this.news || INSTRUCTIONS}
      </p>`;
  }

  #edge(edge: Edge): TemplateResult {
    const isInCycle = this.refused?.some((other) => isSameEdge(edge, other));
    return svg`<g class="edge ${isInCycle ? "refused" : ""}" @click=${() => this.#toggle(edge)}>
      <title>Remove ${edge.from} → ${edge.to}</title>${this.#arrowOf(edge)}
    </g>`;
  }

  #arrowOf({ from, to }: Edge, offset = 0): TemplateResult {
    return arrow(this.#place(from), this.#place(to), NODE_RADIUS + 2, offset);
  }

  #node(node: string, index: number): TemplateResult {
    const [x, y] = this.#place(node);
    const effects = this.edges.filter(({ from }) => from === node).map(({ to }) => to);
    const onPointer = (event: PointerEvent) => this.#onPointer(event, node);
    return html`<button style="left: ${x}px; top: ${y}px" title=${node} aria-pressed=${node === this.source}
      aria-label=${effects.length ? `${node}, causes ${effects.join(", ")}` : node}
      @click=${(event: MouseEvent) => this.#onClick(event, node)} @keydown=${(event: KeyboardEvent) => this.#onKey(event, index)}
      @pointerdown=${onPointer} @pointermove=${onPointer} @pointerup=${onPointer} @pointercancel=${onPointer}>${shorten(node, 4)}</button>`;
  }
}

function distance([x1, y1]: Point, [x2, y2]: Point): number {
  return Math.hypot(x2 - x1, y2 - y1);
}

/** It stops `gap` short of its end, and runs `offset` to one side. */
function arrow(from: Point, to: Point, gap: number, offset = 0): TemplateResult {
  const tip = Math.max(distance(from, to) - gap, NODE_RADIUS + 9);
  const degrees = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
  return svg`<g transform="translate(${from.join(" ")}) rotate(${degrees}) translate(0 ${offset})">
    <path class="grip" d="M0 0H${tip}" /><path class="shaft" d="M0 0H${tip - 8}" /><path d="M${tip} 0l-10 -4.5v9z" />
  </g>`;
}
