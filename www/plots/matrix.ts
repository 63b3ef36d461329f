import { cell, type Markish, type PlotOptions, type RenderFunction } from "@observablehq/plot";
import { shorten } from "../ui/format.js";
import { dot, extent, svgElement } from "./plane.js";

/** Shared among all cells of a grid of clouds, which keeps a large one quick to draw. */
const MOST_POINTS = 8000;
const MOST_ROUNDED = 400;

/** One entry of a matrix, for a mark with `{ x: "column", y: "row" }`. */
export interface Cell {
  row: number;
  column: number;
  value: number;
}

export function cellsOf(values: ArrayLike<number>[]): Cell[] {
  return values.flatMap((entries, row) => Array.from(entries, (value, column) => ({ row, column, value })));
}

export function matrixHeight(rows: number): number {
  return Math.min(60 + 36 * rows, 280);
}

/** A grid of cells with named rows and columns. Marks address them by position. */
export function matrix(columns: string[], rows: string[], marks: Markish[]): PlotOptions {
  const band = (names: string[]) =>
    ({
      type: "band",
      domain: [...names.keys()],
      tickFormat: (position: number) => shorten(names[position] ?? "", 5),
      tickSize: 0,
      tickPadding: 5,
      label: null,
      paddingInner: 0.06,
      paddingOuter: 0,
      round: false,
    }) as const;
  return {
    margin: 0,
    marginTop: 20,
    marginLeft: 34,
    x: { ...band(columns), axis: "top" },
    y: band(rows),
    opacity: { type: "identity" },
    marks: [wells(cellsOf(rows.map(() => columns.map(() => 0)))), ...marks],
  };
}

/** The cells' backgrounds. Very many are too small for round corners, and share one path. */
function wells(cells: Cell[]): Markish {
  const fill = "var(--well)";
  if (cells.length <= MOST_ROUNDED) return cell(cells, { x: "column", y: "row", fill, r: 3 });
  const draw: RenderFunction = (_index, { x, y, scales }) => {
    const [width, height] = [scales.x?.bandwidth ?? 0, scales.y?.bandwidth ?? 0].map((side) =>
      side.toFixed(2),
    );
    const box = ({ row, column }: Cell) =>
      `M${x?.(column).toFixed(2)} ${y?.(row).toFixed(2)}h${width}v${height}h-${width}z`;
    return svgElement("path", { fill, d: cells.map(box).join("") });
  };
  return draw;
}

/** In each cell of a matrix, its row's values against its column's. */
export function cloudsInCells(columns: Float64Array[], rows: Float64Array[]): RenderFunction {
  const count = Math.min(MOST_POINTS / (columns.length * rows.length), 600);
  const [xs = [], ys = []] = [columns, rows].map((side) =>
    side.map((values) => {
      const [low, high] = extent(values);
      return values.slice(0, count).map((value) => (value - low) / (high - low));
    }),
  );
  return (_index, { x, y, scales }) => {
    const [width, height] = [scales.x?.bandwidth ?? 0, scales.y?.bandwidth ?? 0];
    const paths = ys.flatMap((ups, row) =>
      xs.map((acrosses, column) => {
        let d = "";
        acrosses.forEach((across, point) => {
          const up = ups[point] as number;
          const isInside = across >= 0 && across <= 1 && up >= 0 && up <= 1;
          if (isInside) d += dot(x?.(column) + across * width, y?.(row) + (1 - up) * height);
        });
        return svgElement("path", { d });
      }),
    );
    const style = { stroke: "var(--points)", "stroke-opacity": 0.55, "stroke-linecap": "round" };
    return svgElement("g", { ...style, "stroke-width": columns.length > 4 ? 1.5 : 2.2 }, paths);
  };
}

/** Each cell's value in its top left corner, with a halo that keeps it legible over points. */
export function cornerLabels(cells: Cell[], format: (value: number) => string): RenderFunction {
  return (_index, { x, y }) => {
    const labels = cells.map(({ row, column, value }) => {
      const label = svgElement("text", { x: x?.(column) + 4, y: y?.(row) + 13 });
      label.textContent = format(value);
      return label;
    });
    const halo = {
      stroke: "var(--paper)",
      "stroke-width": 2.5,
      "stroke-opacity": 0.6,
      "paint-order": "stroke",
    };
    return svgElement(
      "g",
      { fill: "var(--ink)", "font-weight": 600, "text-anchor": "start", ...halo },
      labels,
    );
  };
}
