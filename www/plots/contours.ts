import type { RenderFunction } from "@observablehq/plot";
import { contours } from "d3-contour";
import { nextTask } from "./figure.js";
import { svgElement } from "./plane.js";

export interface Grid {
  side: number;
  /** Row after row, from the bottom of the frame up. */
  grid: Float64Array;
  levels: Float64Array;
}

/**
 * Shades the frame wherever the grid is above each level. Plot's own contour mark traces all levels
 * in one go, which can block the page.
 */
export async function shading({ side, grid, levels }: Grid, color: string): Promise<RenderFunction> {
  const tracer = contours().size([side, side]);
  const outlines: number[][][][] = [];
  for (const level of levels) {
    outlines.push(tracer.contour([...grid], level).coordinates.flat());
    await nextTask();
  }
  return (_index, _scales, _values, { width, height, marginLeft, marginRight, marginTop, marginBottom }) => {
    const [across, up] = [
      (width - marginLeft - marginRight) / side,
      (height - marginTop - marginBottom) / side,
    ];
    const place = ([x = 0, y = 0]: number[]) =>
      `${(marginLeft + x * across).toFixed(1)} ${(height - marginBottom - y * up).toFixed(1)}`;
    const paths = outlines.map((rings) =>
      svgElement("path", { d: rings.map((ring) => `M${ring.map(place).join("L")}Z`).join("") }),
    );
    return svgElement("g", { fill: color, "fill-opacity": 0.2, stroke: color, "stroke-width": 0.6 }, paths);
  };
}
