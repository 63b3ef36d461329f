import { lineY, text } from "@observablehq/plot";
import { html, type TemplateResult } from "lit";
import type { LossCurve } from "../generated/unmix.js";
import { fixed } from "../ui/format.js";
import { figure } from "./figure.js";
import { plane, type Range } from "./plane.js";

export interface Series {
  label: string;
  color: string;
  losses: LossCurve;
}

/** They end the lines, so that colour is not all that tells them apart. */
const SYMBOLS = ["●", "■", "▲"];

/** Loss against step. Where rows are held out, theirs is the solid line and training's is dashed. */
export function lossFigure(series: Series[], height?: number): TemplateResult {
  const hasValidation = series.some(({ losses }) => losses.validation.length > 0);
  const recipe = () => {
    const lastStep = Math.max(5, ...series.map(({ losses }) => losses.steps.at(-1) ?? 0));
    const lines = series.flatMap(({ color, losses: { steps, training, validation } }, at) => [
      lineY(training, {
        x: steps,
        stroke: color,
        ...(hasValidation ? { strokeDasharray: "3 3", strokeWidth: 1.2 } : { strokeWidth: 2 }),
      }),
      lineY(validation, { x: steps, stroke: color, strokeWidth: 2 }),
      text(steps.slice(-1), {
        x: (step) => step,
        y: () => validation.at(-1) ?? training.at(-1),
        text: () => SYMBOLS[at],
        fill: color,
        fontSize: 13,
        dx: -7,
      }),
    ]);
    return plane(
      { label: "step", domain: [0, lastStep] },
      {
        label: "loss per row",
        domain: lossRange(series.flatMap(({ losses }) => [losses.training, losses.validation])),
      },
      lines,
    );
  };
  const legend = series.map(
    ({ label, color }, at) => html`<span style="color: ${color}">${SYMBOLS[at]} ${label}</span>`,
  );
  const ends = series.flatMap(({ label, losses: { training, validation } }) => {
    const last = validation.at(-1) ?? training.at(-1);
    return last === undefined ? [] : `For ${label} it ends at ${fixed(last, 3)}.`;
  });
  const key = hasValidation ? "Solid lines are validation rows, dashed ones training rows." : "";
  return figure(recipe, {
    caption: html`<span class="legend">${legend}</span> Lower is better. ${key}`,
    description: `Loss by training step. ${ends.join(" ")}`,
    height,
  });
}

/** Lets an early spike run off the top, so that it does not flatten the rest. */
export function lossRange(curves: Float64Array[]): Range {
  const values = curves.flatMap((curve) => [...curve]).filter(Number.isFinite);
  if (values.length === 0) return [0, 1];
  const highestEnd = Math.max(...curves.flatMap((curve) => [...curve.slice(-1)]).filter(Number.isFinite));
  const [low, high] = [Math.min(...values), Math.min(Math.max(...values), highestEnd + 1)];
  const margin = Math.max(0.1 * (high - low), 0.02);
  return [low - margin, high + margin];
}
