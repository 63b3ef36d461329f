import { html, nothing, type SVGTemplateResult, svg, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Spread } from "../generated/unmix.js";
import { fixed, shorten } from "../ui/format.js";
import { Part } from "../ui/part.js";
import { categoryColor } from "./colors.js";
import { dot } from "./plane.js";
import { type Layout, layoutOf } from "./spread-layout.js";

/** A measure's spread over seeds, at each value of a setting. */
export interface Spreads {
  setting: string;
  /** If all are numbers, they lie along a scale. */
  values: string[];
  measure: string;
  series: Series[];
  /** What tells the series apart. */
  seriesTitle?: string;
  /** The measure's scale reaches at least to these. */
  reach?: number[];
  /** In pixels, where the values are numbers. Defaults to 280. */
  height?: number;
}

export interface Series {
  label: string;
  /** One for each of the setting's values. */
  points: { spread?: Spread; runs?: number[] }[];
  /** It does not depend on the setting, and so is a dashed line with no marks. */
  isLevel?: boolean;
}

const COLORS = ["forward", "backward", "alternating", "marker", "ink"].map((name) => `var(--${name})`);
/** A disc, a square, a triangle, a diamond and a triangle on its tip, each drawn from its centre. */
const SHAPES = [
  "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "m-4-4h8v8h-8z",
  "m0-6l5.5 10h-11z",
  "m0-6l6 6-6 6-6-6z",
  "m0 6l5.5-10h-11z",
];
/** Multiples of this fall evenly between 0 and 1, which keeps equal runs from hiding each other. */
const GOLDEN = 0.618034;
const MOST_DESCRIBED = 24;

const colorOf = (series: number) => COLORS[series] ?? categoryColor(series);
const shapeOf = (series: number) => SHAPES[series % SHAPES.length] as string;

export function spreadFigure(spreads: Spreads, caption: string): TemplateResult {
  const { series, seriesTitle } = spreads;
  const key = ({ label, isLevel }: Series, own: number) => {
    const sign = isLevel
      ? svg`<path class="line" data-level d="M0 6h16" />`
      : svg`<path class="mean" d="M8 6${shapeOf(own)}" />`;
    return html`<span><svg class="spread" width="16" height="12" aria-hidden="true" style="color: ${colorOf(own)}">${sign}</svg> ${shorten(label, 40)}</span>`;
  };
  const legend = html`<p class="legend hint">${seriesTitle ? html`<span>${seriesTitle}:</span>` : nothing} ${series.map(key)}</p>`;
  return html`<figure>
    ${series[0]?.label ? legend : nothing}
    <unmix-spread role="img" aria-label=${inWords(spreads)} .spreads=${spreads}></unmix-spread>
    <figcaption>${caption}</figcaption>
  </figure>`;
}

function inWords({ setting, values, measure, series }: Spreads): string {
  const means = series.flatMap(({ label, points, isLevel }) =>
    points.slice(0, isLevel ? 1 : undefined).flatMap(({ spread }, at) => {
      const place = [label && `for ${label}`, !isLevel && values[at] && `at ${values[at]}`];
      return spread ? [fixed(spread.mean, 3), ...place].filter(Boolean).join(" ") : [];
    }),
  );
  const more = means.length > MOST_DESCRIBED ? ", and more" : "";
  return `${measure}${setting && ` by ${setting}`}. The means are ${means.slice(0, MOST_DESCRIBED).join(", ") || "still to come"}${more}.`;
}

/** Draws spreads at the width of its box. */
@customElement("unmix-spread")
export class SpreadPlot extends Part {
  @property({ attribute: false }) spreads!: Spreads;
  @state() private width = 0;

  #observer = new ResizeObserver(([entry]) => {
    // Drawing changes the height, which must not happen while sizes are being reported.
    requestAnimationFrame(() => (this.width = entry?.contentRect.width ?? 0));
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.#observer.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer.disconnect();
  }

  protected override render(): unknown {
    if (!this.width) return nothing;
    const layout = layoutOf(this.spreads, this.width);
    return html`<svg class="spread" width=${this.width} height=${layout.height} aria-hidden="true">
      ${layout.axes} ${this.spreads.series.map((series, own) => marks(series, own, layout))}
    </svg>`;
  }
}

function marks({ points, isLevel }: Series, own: number, { place, order }: Layout): SVGTemplateResult {
  const dots = points.flatMap(({ runs = [] }, at) =>
    runs.map((value, run) => dot(...place(at, own, value, 0.8 * (((run * GOLDEN + 0.5) % 1) - 0.5)))),
  );
  const known = (order ?? [...points.keys()]).flatMap((at) => {
    const { mean, standardError = 0 } = points[at]?.spread ?? {};
    return mean === undefined ? [] : { at, mean, low: mean - standardError, high: mean + standardError };
  });
  const joined = (pixels: number[][]) => (pixels.length ? `M${pixels.join("L")}` : "");
  const along = (edge: "mean" | "low" | "high") => known.map((one) => place(one.at, own, one[edge]));
  const box = ({ at, low, high }: (typeof known)[number]) =>
    joined([
      place(at, own, low, -0.4),
      place(at, own, high, -0.4),
      place(at, own, high, 0.4),
      place(at, own, low, 0.4),
    ]);
  const band = order ? joined([...along("low"), ...along("high").reverse()]) : known.map(box).join("");
  return svg`<g style="color: ${colorOf(own)}">
    <path class="band" d=${band} />
    <path class="runs" d=${dots.join("")} />
    ${order ? svg`<path class="line" ?data-level=${isLevel} d=${joined(along("mean"))} />` : nothing}
    ${
      isLevel
        ? nothing
        : svg`<path class="mean" d=${along("mean")
            .map((pixel) => `M${pixel}${shapeOf(own)}`)
            .join("")} />`
    }
  </g>`;
}
