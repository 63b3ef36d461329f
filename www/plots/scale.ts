// Scales for figures that are drawn as plain SVG.
import { number } from "../ui/format.js";

export interface Tick {
  at: number;
  text: string;
}

/** The width of a digit in a figure's text, in pixels. */
export const LETTER = 6.6;

/** About `count` round numbers, from at or below the least of `values` to at or above the greatest. */
export function roundTicks(values: number[], count: number): number[] {
  const [least, most] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const isFlat = most - least <= 1e-9 * Math.abs(most);
  const [low, high] = isFlat ? [Math.min(least, 0), most > 0 ? most : 1] : [least, most];
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const step = power * ([1, 2, 5].find((factor) => factor * power * (count + 1) >= high - low) ?? 10);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}

/** Maps the range of `values` to the pixels from `start` to `end`. */
export function linear(values: number[], start: number, end: number): (value: number) => number {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => start + ((end - start) * (value - low)) / (high - low || 1);
}

/** Whether numbers lie more evenly on a logarithmic scale. */
export function suitsLogarithm(values: number[]): boolean {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const middle = values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? low;
  return low > 0 && high >= 8 * low && middle < low + (high - low) / 3;
}

/** Those of the values whose labels fit side by side. */
export function fittingTicks(values: number[], place: (value: number) => number): Tick[] {
  const ticks: Tick[] = [];
  for (const value of values.toSorted((a, b) => a - b)) {
    const [last, at, text] = [ticks.at(-1), place(value), number(value)];
    if (!last || at - last.at > (LETTER * (last.text.length + text.length)) / 2 + 6) ticks.push({ at, text });
  }
  return ticks;
}
