import { areaY, lineY, type Markish } from "@observablehq/plot";
import type { EquationView, ModelView, PairView } from "../../generated/unmix.js";
import type { Axis } from "../../plots/plane.js";
import { shorten } from "../../ui/format.js";

/** The position of a variable in the pair. */
export type Side = 0 | 1;

/** The cause, then the effect. */
export function sides(cause: number | undefined): [Side, Side] {
  return cause === 1 ? [1, 0] : [0, 1];
}

export function axis({ variables, frame }: PairView, side: Side): Axis {
  return { label: variables[side], domain: frame[side] };
}

/** A model's name and colour, which are the same in every figure. */
export function identity({ variables }: PairView, { cause }: ModelView): { label: string; color: string } {
  if (cause === undefined) return { label: "Alternating", color: "var(--alternating)" };
  const label = sides(cause).map((side) => shorten(variables[side]));
  return { label: label.join(" → "), color: cause === 0 ? "var(--forward)" : "var(--backward)" };
}

/** The 90% and 50% bands, and the median. */
export function bands(
  { causes: x, bands }: EquationView,
  color: string,
): { areas: Markish; median: Markish } {
  const [p5, p25, p50, p75, p95] = bands;
  return {
    areas: [
      areaY(x, { x, y1: p5, y2: p95, fill: color, fillOpacity: 0.16 }),
      areaY(x, { x, y1: p25, y2: p75, fill: color, fillOpacity: 0.24 }),
    ],
    median: lineY(p50, { x, stroke: color, strokeWidth: 2 }),
  };
}
