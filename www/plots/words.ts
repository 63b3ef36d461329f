// Phrases for a figure's text form.
import { number } from "../ui/format.js";

function rough(value: number): string {
  return number(Number(value.toPrecision(2)));
}

/** A curve by its ends and its middle. */
export function courseOf(values: ArrayLike<number>): string {
  const [start, middle, end] = [0, values.length >> 1, values.length - 1].map((at) => rough(values[at] ?? 0));
  return `goes from ${start} through ${middle} to ${end}`;
}

export function scatterInWords(across: string, xs: Float64Array, up: string, ys: Float64Array): string {
  const span = (values: Float64Array) => [Math.min(...values), Math.max(...values)].map(rough).join(" to ");
  return `Scatter plot of ${xs.length} points: ${up}, from ${span(ys)}, against ${across}, from ${span(xs)}.`;
}
