import { extent } from "./plane.js";

const HUES = 16;
/** Each is as far as can be from the earlier ones and from grey, under all three kinds of colour blindness. */
const CATEGORIES = [
  "#4269d0",
  "#e5a200",
  "#bb1111",
  "#88ccff",
  "#bb7744",
  "#885588",
  "#0099ff",
  "#bbcc88",
  "#994455",
  "#6688cc",
];

export function categoryColor(index: number): string {
  return CATEGORIES[index % CATEGORIES.length] as string;
}

/** Colours each point by its bearing from the middle of the cloud. */
export function colorWheel(xs: Float64Array, ys: Float64Array): (index: number) => string {
  const [across, up] = [offCentre(xs), offCentre(ys)];
  return (index) => {
    const turn = Math.round((Math.atan2(up(index), across(index)) / (2 * Math.PI)) * HUES) / HUES;
    // Reds are dark and greens light, so the wheel still turns for a reader who cannot tell them apart.
    const lightness = 0.67 - 0.14 * Math.cos(2 * Math.PI * turn);
    return `oklch(${lightness.toFixed(2)} 0.15 ${360 * turn})`;
  };
}

function offCentre(values: Float64Array): (index: number) => number {
  const [low, high] = extent(values);
  const middle = values.toSorted()[values.length >> 1] ?? 0;
  return (index) => ((values[index] ?? 0) - middle) / (high - low);
}
