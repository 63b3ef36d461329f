// One measure of a sweep's results, as a figure and as a table.
import { html, nothing, type TemplateResult } from "lit";
import type { SweepResult } from "../api/sweep.js";
import type { Axis, CellSummary, Measure, Spread, Sweep } from "../generated/unmix.js";
import { type Series, spreadFigure } from "../plots/spread.js";
import { fixed, number } from "../ui/format.js";

/** More would hide each other, and slow the page. */
const MOST_DOTS = 3000;
const MOST_REFUSALS = 3;
const HEADINGS = ["Mean ± standard error", "Median", "Quartiles", "Runs", "Refused"];

/** The first axis runs along the plot, and the second makes the series. */
export function sweepFigure(
  { vary = [] }: Sweep,
  { rows, summary }: SweepResult,
  measure: Measure,
): TemplateResult {
  const { cells } = summary;
  const count = vary[1]?.values.length ?? 1;
  const points = cells.map(({ measures }) => ({ spread: measures[measure.id], runs: [] as number[] }));
  for (const { run, measures, seconds, error } of rows.slice(0, MOST_DOTS)) {
    const value = measure.id === "seconds" ? seconds : measures[measure.id];
    if (value !== undefined && !error) points[run % cells.length]?.runs.push(value);
  }
  const series = cells.slice(0, count).map(
    ({ labels }, own): Series => ({
      label: labels[1] ?? "",
      points: points.filter((_, at) => at % count === own),
    }),
  );
  const values = cells.filter((_, at) => at % count === 0).map(({ labels }) => labels[0] ?? "");
  const dots =
    rows.length > MOST_DOTS
      ? `Small dots are the first ${number(MOST_DOTS)} runs`
      : "Each small dot is a run";
  return spreadFigure(
    { setting: titleOf(vary[0]), values, measure: measure.label, series, seriesTitle: titleOf(vary[1]) },
    `${dots}. Large marks are means, shaded to ± one standard error.`,
  );
}

export function sweepTable({ vary = [] }: Sweep, cells: CellSummary[], measure: Measure): TemplateResult {
  const heading = (text: string, kind?: string) =>
    html`<th scope="col" class=${kind ?? nothing}>${text}</th>`;
  const row = ({ labels, done, refused, measures }: CellSummary) => {
    const spread = measures[measure.id];
    const count = spread?.count ?? 0;
    return html`<tr>${labels.map((label) => html`<th scope="row">${label}</th>`)}
      ${meanCell(spread, 3)}<td>${spread ? fixed(spread.median, 3) : "–"}</td>
      <td>${spread ? `${fixed(spread.lowerQuartile, 3)} to ${fixed(spread.upperQuartile, 3)}` : "–"}</td>
      <td>${count < done ? `${count} of ${done}` : done}</td><td>${refused}</td></tr>`;
  };
  return html`<div class="scrolls" role="group" aria-label=${measure.label} tabindex="0"><table class="tally">
    <thead><tr>${vary.map((axis) => heading(titleOf(axis), "setting"))}${HEADINGS.map((text) => heading(text))}</tr></thead>
    <tbody>${cells.map(row)}</tbody>
  </table></div>`;
}

/** A mean and its standard error, as a table's cell. */
export function meanCell(spread: Spread | undefined, digits: number): TemplateResult {
  const error = spread?.standardError;
  return html`<td>${spread ? fixed(spread.mean, digits) : "–"}${error === undefined ? nothing : html` <span class="hint">± ${fixed(error, digits)}</span>`}</td>`;
}

/** Says which runs are in no mean, and why. */
export function omissions({ summary }: SweepResult, measure?: Measure): unknown {
  const { done, refused, cells } = summary;
  const measured = cells.reduce((sum, { measures }) => sum + (measures[measure?.id ?? ""]?.count ?? 0), 0);
  const lacking = done - refused - measured;
  const reasons = cells.filter(({ refusal }) => refusal).slice(0, MOST_REFUSALS);
  const reason = ({ labels, refusal }: CellSummary) =>
    html`<p class="hint">${labels.length ? `At ${labels.join(", ")}: ` : ""}${refusal}</p>`;
  return html`${refused ? html`<p><b>Refused, and in no mean: ${number(refused)} of ${number(done)} runs.</b></p>` : nothing}
    ${reasons.map(reason)}
    ${lacking ? html`<p><b>Without this measure, and in no mean: ${number(lacking)} of ${number(done)} runs.</b></p>` : nothing}`;
}

function titleOf(axis?: Axis): string {
  return axis ? (axis.title ?? axis.setting ?? "Case") : "";
}
