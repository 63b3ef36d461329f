import { html, nothing, svg, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { dot } from "../../plots/plane.js";
import { shorten } from "../../ui/format.js";
import { Part } from "../../ui/part.js";

/** A line through the middle of the cloud. */
export interface Needle {
  /** In the data's units. Only its first two entries are drawn. */
  column: ArrayLike<number>;
  look: "true" | "found" | "baseline";
  color: string;
  label?: string;
}

/** What part of the plane is on show. */
export interface Window {
  names: string[];
  centre: ArrayLike<number>;
  /** The distance from the centre to the edge, along each axis. */
  reach: [number, number];
}

const [RADIUS, RIM, KEY_DEGREES] = [128, 150, 5];
const KEYS: Record<string, number> = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 };

/** A cloud with directions through it. With `onTurn`, the true ones can be turned by pointer and keyboard. */
@customElement("unmix-compass")
export class Compass extends Part {
  @property({ attribute: false }) window!: Window;
  @property({ attribute: false }) points: Float64Array[] = [];
  @property({ attribute: false }) needles: Needle[] = [];
  @property({ attribute: false }) description = "";
  @property({ attribute: false }) onTurn?: (needle: number, degrees: number) => void;

  /** The needle in hand. It keeps its new direction until the needles are next given. */
  @state() private held?: { needle: number; degrees: number; isDragged: boolean };

  protected override willUpdate(changed: Map<PropertyKey, unknown>): void {
    const { held } = this;
    if (
      changed.has("needles") &&
      held &&
      !held.isDragged &&
      Math.abs(this.#degrees(held.needle) - held.degrees) < 0.5
    )
      this.held = undefined;
  }

  protected override render(): TemplateResult {
    const [across = "", up = ""] = this.window.names.map((name) => shorten(name, 12));
    return html`<svg viewBox="${-RIM} ${-RIM} ${2 * RIM} ${2 * RIM}" role=${this.onTurn ? "group" : "img"} aria-label=${this.description}>
      <circle class="well" r=${RADIUS} />
      <path class="axes" d="M${-RADIUS} 0H${RADIUS}M0 ${-RADIUS}V${RADIUS}" />
      <path class="cloud" d=${guard([this.points], () => this.#cloud())} />
      <text class="axis" x=${RIM} y=${RIM - 6} text-anchor="end">${across} →</text>
      <text class="axis" x=${-RIM} y=${12 - RIM}>↑ ${up}</text>
      ${this.needles.map((needle, index) => this.#needle(needle, index))}
    </svg>`;
  }

  #cloud(): string {
    const [{ centre, reach }, [xs = [], ys = []]] = [this.window, this.points];
    let d = "";
    for (let row = 0; row < xs.length; row++) {
      const x = ((xs[row] as number) - (centre[0] as number)) / reach[0];
      const y = ((ys[row] as number) - (centre[1] as number)) / reach[1];
      if (Math.hypot(x, y) < 1) d += dot(RADIUS * x, -RADIUS * y);
    }
    return d;
  }

  /** On the screen, from 0 to 360. */
  #degrees(needle: number): number {
    const [{ reach }, column] = [this.window, this.needles[needle]?.column ?? []];
    return degreesOf((column[0] ?? 1) / reach[0], (column[1] ?? 0) / reach[1]);
  }

  #needle({ look, color, label }: Needle, index: number): TemplateResult {
    const degrees = this.held?.needle === index ? this.held.degrees : this.#degrees(index);
    const [x, y] = [Math.cos((degrees * Math.PI) / 180), -Math.sin((degrees * Math.PI) / 180)];
    const line = svg`<path class=${look} d="M${-RADIUS * x} ${-RADIUS * y}L${RADIUS * x} ${RADIUS * y}" />`;
    // Found directions are labelled at the far end, clear of the true ones' handles.
    const reach = look === "true" ? RADIUS + 8 : (y > 0 ? 1 : -1) * (RADIUS + 11);
    const text = svg`<text class="tag">${label}</text>`;
    const tag = look === "true" ? svg`<circle r="11" />${text}` : text;
    return svg`<g style="--tint: ${color}">${line}
      ${label ? svg`<g transform="translate(${reach * x} ${reach * y})">${look === "true" && this.onTurn ? this.#handle(tag, index, degrees) : tag}</g>` : nothing}
    </g>`;
  }

  #handle(tag: TemplateResult, needle: number, degrees: number): TemplateResult {
    const turn = (degrees: number) => {
      this.held = { needle, degrees, isDragged: false };
      this.onTurn?.(needle, degrees);
    };
    const grab = (event: PointerEvent) => {
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      this.held = { needle, degrees: Math.round(degrees), isDragged: true };
    };
    const drag = ({ clientX, clientY }: PointerEvent) => {
      const box = this.querySelector("svg")?.getBoundingClientRect();
      if (!this.held?.isDragged || !box) return;
      const pointed = degreesOf(clientX - box.x - box.width / 2, box.y + box.height / 2 - clientY);
      this.held = { needle, degrees: Math.round(pointed) % 360, isDragged: true };
    };
    const press = (event: KeyboardEvent) => {
      const step = KEYS[event.key];
      if (!step) return;
      event.preventDefault();
      turn((Math.round(degrees) + step * KEY_DEGREES + 360) % 360);
    };
    return svg`<g role="slider" tabindex="0" aria-label="Direction of source ${needle + 1}, in degrees"
      aria-valuemin="0" aria-valuemax="360" aria-valuenow=${Math.round(degrees)}
      @pointerdown=${grab} @pointermove=${drag} @pointerup=${() => this.held?.isDragged && turn(this.held.degrees)}
      @touchstart=${{ handleEvent: (event: Event) => event.preventDefault(), passive: false }}
      @pointercancel=${() => (this.held = undefined)} @blur=${() => (this.held = undefined)} @keydown=${press}>
      <circle class="grip" r="20" />${tag}
    </g>`;
  }
}

export function degreesOf(x: number, y: number): number {
  return ((Math.atan2(y, x) * 180) / Math.PI + 360) % 360;
}
