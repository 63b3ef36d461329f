import { html, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { Part } from "../../ui/part.js";

type Point = [number, number];

/** The pad shows both variables from 0 to this. */
const SIDE = 10;
const MOST_POINTS = 2000;
const [SPRAY_POINTS, SPRAY_RADIUS] = [3, 0.55];
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-0.25, 0],
  ArrowRight: [0.25, 0],
  ArrowUp: [0, 0.25],
  ArrowDown: [0, -0.25],
};

/** A pad for spraying points by mouse, touch or keyboard. */
@customElement("unmix-sketch")
export class Sketch extends Part {
  @property({ attribute: false }) points: Point[] = [];
  @property({ attribute: false }) onDraw!: (points: Point[]) => void;

  /** The points with those of the stroke in hand. */
  @state() private draft: Point[] = [];
  @state() private pen: Point = [SIDE / 2, SIDE / 2];
  #isDrawing = false;

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("points") && !this.#isDrawing) this.draft = this.points;
  }

  #spray([x, y]: Point): void {
    // Two decimals keep the link short.
    const near = (centre: number) =>
      Math.round(100 * (centre + SPRAY_RADIUS * (Math.random() - Math.random()))) / 100;
    const drops = Array.from({ length: SPRAY_POINTS }, (): Point => [near(x), near(y)]);
    this.draft = [...this.draft, ...drops].slice(0, MOST_POINTS);
  }

  #onPointer(event: PointerEvent): void {
    const pad = event.currentTarget as SVGElement;
    if (event.type === "pointerdown") pad.setPointerCapture(event.pointerId);
    this.#isDrawing ||= event.type === "pointerdown";
    if (!this.#isDrawing) return;
    const { left, bottom, width } = pad.getBoundingClientRect();
    const point: Point = [(SIDE * (event.clientX - left)) / width, (SIDE * (bottom - event.clientY)) / width];
    if (point.every((value) => value >= 0 && value <= SIDE)) this.#spray(point);
  }

  #finishStroke(): void {
    this.#isDrawing = false;
    this.onDraw(this.draft);
  }

  #onKey(event: KeyboardEvent): void {
    const move = ARROWS[event.key];
    if (!move && event.key !== " ") return;
    event.preventDefault();
    const shift = (side: 0 | 1) => Math.min(Math.max(this.pen[side] + (move?.[side] ?? 0), 0), SIDE);
    this.pen = [shift(0), shift(1)];
    if (move) return;
    this.#spray(this.pen);
    this.#finishStroke();
  }

  protected override render(): TemplateResult {
    const dots = this.draft.map(([x, y]) => `M${x} ${SIDE - y}h0`).join("");
    const count = `${this.draft.length.toLocaleString("en")} of at most ${MOST_POINTS.toLocaleString("en")} points`;
    return html`
      <svg class="sketch" viewBox="0 0 ${SIDE} ${SIDE}" tabindex="0" role="application"
        aria-label="Drawing pad. Arrow keys move the pen, and the space bar sprays points."
        @pointerdown=${this.#onPointer} @pointermove=${this.#onPointer} @lostpointercapture=${this.#finishStroke} @keydown=${this.#onKey}>
        <path d=${dots} stroke="var(--points)" stroke-width="0.14" stroke-linecap="round" />
        <circle class="pen" cx=${this.pen[0]} cy=${SIDE - this.pen[1]} r=${SPRAY_RADIUS} fill="none" stroke="var(--marker)" stroke-width="0.06" />
      </svg>
      <div class="row"><button @click=${() => this.onDraw([])}>Clear</button><p class="hint">${count}</p></div>`;
  }
}
