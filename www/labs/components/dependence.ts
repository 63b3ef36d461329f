import { cell, type Markish, text } from "@observablehq/plot";
import { html, type TemplateResult } from "lit";
import type { MeasuredDependence, Theory } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { cellsOf, matrix, matrixHeight } from "../../plots/matrix.js";
import { fixed } from "../../ui/format.js";
import { hat } from "../../ui/names.js";

/** The most latents whose cells have room for a number. */
const MOST_NUMBERED = 6;

export function predictedDependence({ latents, dependence }: Theory): TemplateResult {
  const marks = [shaded(dependence.map((row) => row.map(Number)))];
  const sources = (row: boolean[]) => latents.filter((_, column) => row[column]).join(", ");
  return figure(() => matrix(latents, latents.map(hat), marks), {
    caption: html`<b>Predicted:</b> the true latents that each recovered one may depend on.`,
    description: dependence
      .map((row, index) => `Recovered ${latents[index]} may depend on ${sources(row)}.`)
      .join(" "),
    height: matrixHeight(latents.length),
  });
}

export function measuredDependence(
  { latents }: Theory,
  recovered: string[],
  measured?: MeasuredDependence,
): TemplateResult {
  const height = matrixHeight(latents.length);
  if (!measured) {
    return figure(() => matrix(latents, latents.map(hat), []), {
      caption: html`<b>Measured:</b> filled in when training ends.`,
      description: "The dependence is not measured yet.",
      height,
    });
  }
  const { order, shares, explained, agrees } = measured;
  const rows = order.map((position) => hat(recovered[position] ?? ""));
  const percentages = text(cellsOf(shares), {
    x: "column",
    y: "row",
    filter: ({ value }) => latents.length <= MOST_NUMBERED && value >= 0.005,
    text: ({ value }) => `${Math.round(100 * value)}%`,
    fill: "var(--ink)",
    fontWeight: 600,
  });
  const strays = rows.filter((_, row) => !agrees[row]);
  const inWords = rows.map((name, row) => {
    const parts = latents.map(
      (latent, column) => `${Math.round(100 * (shares[row]?.[column] ?? 0))}% ${latent}`,
    );
    return `${name} is ${parts.join(", ")}.`;
  });
  const outcome = strays.length
    ? `It departs from the prediction in ${strays.join(", ")}.`
    : "It agrees with the prediction.";
  return figure(() => matrix(latents, rows, [shaded(shares), percentages]), {
    caption: html`<b>Measured:</b> each true latent’s share. ${outcome} The predicted ones explain at least ${fixed(100 * Math.min(...explained), 1)}% of each row.`,
    description: `The measured dependence of recovered on true latents. ${inWords.join(" ")} ${outcome}`,
    height,
  });
}

/** The shade stops short of full, so that a number stays legible on it in light and dark. */
function shaded(values: ArrayLike<number>[]): Markish {
  return cell(cellsOf(values), {
    x: "column",
    y: "row",
    fill: "var(--forward)",
    fillOpacity: ({ value }) => 0.55 * value,
    r: 3,
  });
}
