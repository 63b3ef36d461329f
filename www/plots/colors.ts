import { extent } from "./plane.js";

const HUES = 16;
/** After Observable's categorical scheme, with no grey. */
const CATEGORIES = [
  "#4269d0",
  "#e5a200",
  "#ff725c",
  "#3ca951",
  "#a463f2",
  "#3fbfb0",
  "#ff8ab7",
  "#9c6b4e",
  "#7fb0f5",
  "#b0b52a",
];

export function categoryColor(index: number): string {
  return CATEGORIES[index % CATEGORIES.length] as string;
}

/** Colours each point by its bearing from the middle of the cloud. */
export function colorWheel(xs: Float64Array, ys: Float64Array): (index: number) => string {
  const [across, up] = [offCentre(xs), offCentre(ys)];
  return (index) => {
    const turn = Math.atan2(up(index), across(index)) / (2 * Math.PI);
    return `oklch(0.68 0.15 ${(Math.round(turn * HUES) * 360) / HUES})`;
  };
}

function offCentre(values: Float64Array): (index: number) => number {
  const [low, high] = extent(values);
  const middle = values.toSorted()[values.length >> 1] ?? 0;
  return (index) => ((values[index] ?? 0) - middle) / (high - low);
}
