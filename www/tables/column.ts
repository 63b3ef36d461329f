import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type { ColumnSummary } from "../generated/unmix.js";
import { shorten } from "../ui/format.js";

const brief = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });

export type Role = "variable" | "environment" | "unused";

/** One column of the preview: whether it is fitted, its histogram, and what to know about it. */
export function columnCard(
  column: ColumnSummary,
  role: Role,
  choose: (isOn: boolean) => void,
): TemplateResult {
  const { name, numeric, range, labels } = column;
  const onChange = ({ target }: Event) => choose((target as HTMLInputElement).checked);
  const remarks = role === "environment" ? [`names ${labels.length} environments`] : column.remarks;
  return html`<li data-role=${role}>
    <label title=${name}>
      <input type="checkbox" aria-label=${name} .checked=${live(role === "variable")}
        ?disabled=${!numeric || role === "environment"} @change=${onChange} />
      <b>${shorten(name, 40)}</b>
      ${guard([column], () => histogram(column))}
    </label>
    ${range ? html`<p class="ends hint">${range.map((end) => html`<span>${rounded(end)}</span>`)}</p>` : nothing}
    ${remarks.length ? html`<p class="hint">${remarks.join("; ")}</p>` : nothing}
  </li>`;
}

function rounded(value: number): string {
  const size = Math.abs(value);
  const isExtreme = size >= 1e15 || (size > 0 && size < 1e-3);
  // Years and other short numbers would lose their last digit.
  const usual = size >= 100 && size < 1e4 ? value.toFixed(0) : brief.format(value);
  return (isExtreme ? value.toExponential(1) : usual).replaceAll("-", "−");
}

function histogram({ histogram: counts, range, labels }: ColumnSummary): TemplateResult | typeof nothing {
  if (counts.length === 0) return nothing;
  const most = Math.max(...counts);
  // A bin with one row in a million still shows.
  const bar = (count: number, at: number) =>
    count ? `M${at + 0.06} 1v-${Math.max(count / most, 0.04)}h.88V1z` : "";
  const said = range
    ? `Rows in equal bins from ${rounded(range[0])} to ${rounded(range[1])}: ${counts.join(", ")}`
    : `Rows by label: ${labels.map((label, at) => `${shorten(label)} ${counts[at]}`).join(", ")}`;
  const margin = Math.max(0, 3 - counts.length);
  return html`<svg role="img" aria-label=${said} viewBox="${-margin} 0 ${counts.length + 2 * margin} 1" preserveAspectRatio="none">
    <path d=${counts.map(bar).join("")}></path>
  </svg>`;
}
