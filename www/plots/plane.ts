import { frame, type Markish, type PlotOptions, type RenderFunction } from "@observablehq/plot";
import { number, roundWithin, shorten } from "../ui/format.js";

export type Range = [number, number];

export interface Axis {
  label: string;
  domain: Range;
}

/** A range that shows these values with a little room, and lets a few far ones fall outside. */
export function extent(values: Float64Array): Range {
  const sorted = values.filter(Number.isFinite).sort();
  const skipped = Math.floor(sorted.length / 200);
  const [low = 0, high = 0] = [sorted[skipped], sorted.at(-1 - skipped)];
  const room = 0.1 * (high - low) || 1;
  return [low - room, high + room];
}

/** A framed plot of two quantities. */
export function plane(x: Axis, y: Axis, marks: Markish[]): PlotOptions {
  const digits = ({ domain }: Axis) =>
    Math.max(...domain.map((end) => tick(roundWithin(end, domain)).length));
  const scale = ({ label, domain }: Axis, tickSpacing: number) =>
    ({
      label: shorten(label, 30),
      domain,
      tickSpacing,
      tickFormat: tick,
      tickSize: 3,
      labelAnchor: "center",
      labelArrow: "none",
    }) as const;
  return {
    marginTop: 6,
    marginRight: 8,
    marginBottom: 34,
    marginLeft: 20 + 7 * Math.max(4, digits(y)),
    x: scale(x, 14 * Math.max(4, digits(x))),
    y: scale(y, 36),
    clip: "frame",
    marks: [...marks, frame({ stroke: "var(--rule)", clip: false })],
  };
}

/** Ticks are round numbers, and may need many digits when the data sit far from zero. */
function tick(value: number): string {
  const isOrdinary = Math.abs(value) >= 1e3 && Math.abs(value) < 1e9;
  return isOrdinary
    ? value.toLocaleString("en", { maximumFractionDigits: 6 }).replace("-", "−")
    : number(value);
}

export interface CloudOptions {
  /** One colour, or one for each point by its index. Defaults to the neutral one. */
  color?: string | ((index: number) => string);
  /** Defaults to 0.55. */
  opacity?: number;
  /** A dot's diameter in pixels. By default, many points get smaller dots. */
  size?: number;
}

/** Points as a few paths of round dots, which is far quicker than an element for each. */
export function cloud(
  xs: ArrayLike<number>,
  ys: ArrayLike<number>,
  options: CloudOptions = {},
): RenderFunction {
  const { color = "var(--points)", opacity = 0.55, size = xs.length > 300 ? 2.6 : 4 } = options;
  return (_index, { x, y }, _values, { width, height, marginLeft, marginRight, marginTop, marginBottom }) => {
    const paths = new Map<string, string>();
    for (let index = 0; index < xs.length; index++) {
      const [left, top]: [number, number] = [x?.(xs[index]), y?.(ys[index])];
      const isInside =
        left >= marginLeft && left <= width - marginRight && top >= marginTop && top <= height - marginBottom;
      const stroke = typeof color === "string" ? color : color(index);
      if (isInside) paths.set(stroke, (paths.get(stroke) ?? "") + dot(left, top));
    }
    const style = {
      "stroke-linecap": "round",
      "stroke-opacity": opacity,
      "stroke-width": size,
    };
    return svgElement(
      "g",
      style,
      [...paths].map(([stroke, d]) => svgElement("path", { stroke, d })),
    );
  };
}

/** A piece of a path that a round line cap turns into a dot. */
export function dot(left: number, top: number): string {
  return `M${left.toFixed(1)} ${top.toFixed(1)}h0`;
}

export function svgElement(
  name: string,
  attributes: Record<string, string | number>,
  children: SVGElement[] = [],
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}
