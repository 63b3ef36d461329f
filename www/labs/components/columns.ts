// Named runs of numbers, and plots of one against another.
import type { Markish, PlotOptions } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import type { Numbers } from "../../generated/unmix.js";
import { type Axis, type CloudOptions, cloud, extent, plane } from "../../plots/plane.js";
import { select } from "../../ui/controls.js";
import { hat } from "../../ui/names.js";
import type { Picture } from "./types.js";

export interface Column {
  label: string;
  values: Numbers;
}

/** The positions of the columns that go across and up. */
export type Pair = [number, number];

export function columnsOf(labels: string[], values: Numbers[]): Column[] {
  return labels.map((label, position) => ({ label, values: values[position] as Numbers }));
}

/** Where the truth is known, each stands in its true latent's place and faces the same way, since sign is arbitrary. */
export function recoveredColumns({ latents, recovered, recovery }: Picture): Column[] {
  const columns = columnsOf(latents.map(hat), recovered);
  if (!recovery) return columns;
  return recovery.matching.map((position, truth) => {
    const { label, values } = columns[position] as Column;
    const isMirrored = (recovery.correlations[position]?.[truth] ?? 0) < 0;
    return isMirrored ? { label: `−${label}`, values: values.map((value) => -value) } : { label, values };
  });
}

/** A pair that was chosen among more columns falls back on the first two. */
export function within(pair: Pair, count: number): Pair {
  return pair[0] !== pair[1] && Math.max(...pair) < count ? pair : [0, Math.min(1, count - 1)];
}

export function pick<T>(items: T[], pair: Pair): [T, T] {
  const [across, up] = within(pair, items.length);
  return [items[across] as T, items[up] as T];
}

export function axisOf({ label, values }: Column): Axis {
  return { label, domain: extent(values) };
}

export function scatter(
  [x, y]: [Column, Column],
  color: CloudOptions["color"],
  marks: Markish[] = [],
): PlotOptions {
  return plane(axisOf(x), axisOf(y), [
    cloud(x.values, y.values, { color, opacity: 0.85, size: 3.4 }),
    ...marks,
  ]);
}

/** Picking the column that the other box has swaps the two. With only two there is nothing to pick. */
export function pairPickers(
  noun: string,
  names: string[],
  pair: Pair,
  change: (pair: Pair) => void,
): TemplateResult | typeof nothing {
  if (names.length <= 2) return nothing;
  const choices = [...names.entries()];
  const [across, up] = within(pair, names.length);
  return html`<div class="row">
    ${select(`${noun} across`, choices, across, (chosen) => change([chosen, chosen === up ? across : up]))}
    ${select(`${noun} up`, choices, up, (chosen) => change([chosen === across ? up : across, chosen]))}
  </div>`;
}
