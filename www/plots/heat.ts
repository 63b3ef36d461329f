import { cell, type PlotOptions, text } from "@observablehq/plot";
import { shorten } from "../ui/format.js";
import { cellsOf, matrix } from "./matrix.js";

/** With more rows or columns than these, cells are too small for a number, and then for a name each. */
const [MOST_NUMBERED, MOST_NAMED] = [8, 12];

/** Shades each cell by its value, from −1 to 1, and writes `label` in it if there is room. */
export function heatMap(
  columns: string[],
  rows: string[],
  values: ArrayLike<number>[],
  label: (row: number, column: number) => string,
): PlotOptions {
  const cells = cellsOf(values).filter(({ value }) => Math.abs(value) >= 0.05);
  const place = { x: "column", y: "row" };
  const options = matrix(columns, rows, [
    cell(cells, {
      ...place,
      fill: ({ value }) => (value < 0 ? "var(--backward)" : "var(--forward)"),
      fillOpacity: ({ value }) => (columns.length > MOST_NUMBERED ? 0.9 : 0.55) * Math.abs(value),
      r: columns.length > MOST_NAMED ? 0 : 3,
    }),
    columns.length > MOST_NUMBERED
      ? null
      : text(cells, { ...place, fill: "var(--ink)", text: ({ row, column }) => label(row, column) }),
  ]);
  const ticks = [...rows.keys()].filter((position) => position % Math.ceil(rows.length / MOST_NAMED) === 0);
  const room = Math.min(Math.max(...[...rows, ...columns].map(({ length }) => length)), 10);
  const axis = (names: string[]) => ({
    ticks,
    tickFormat: (position: number) => shorten(names[position] ?? "", room),
  });
  const isSlanted = columns.some(({ length }) => length > 3);
  return {
    ...options,
    marginLeft: 12 + 6.5 * room,
    ...(isSlanted && { marginTop: 16 + 5 * room, marginRight: 3 * room }),
    x: { ...options.x, ...axis(columns), tickRotate: isSlanted ? -45 : 0 },
    y: { ...options.y, ...axis(rows) },
  };
}
