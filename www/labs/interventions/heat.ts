import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { figure } from "../../plots/figure.js";
import { heatMap } from "../../plots/heat.js";
import { fixed, number } from "../../ui/format.js";
import { Part } from "../../ui/part.js";

export interface Heat {
  /** What the matrix is, for screen readers. */
  title: string;
  caption: string;
  rows: string[];
  columns: string[];
  values: ArrayLike<number>[];
  /** The size that gets the full shade. By default the largest does, and cells show shares of it. */
  scale?: number;
  /** In pixels. By default each row has the height of a line. */
  height?: number;
}

/** More rows or columns than this are slow to draw, and too thin to see. */
const MOST_SHOWN = 50;
const [MOST_NUMBERED, MOST_TICKS] = [8, 8];

export function largest(values: ArrayLike<number>[]): number {
  return Math.max(...values.map((row) => Math.max(...Array.from(row, Math.abs)))) || 1;
}

/** A matrix with signs, as a heat map and as text. */
export function heatFigure(heat: Heat): TemplateResult {
  return html`<unmix-heat .heat=${heat}></unmix-heat>`;
}

@customElement("unmix-heat")
export class HeatElement extends Part {
  @property({ attribute: false }) heat!: Heat;
  @state() private showsText = false;

  protected override render(): TemplateResult {
    const { title, caption, rows, columns, height = 44 + 20 * rows.length } = this.heat;
    const cut = columns.length > MOST_SHOWN ? `The first ${MOST_SHOWN} of ${columns.length} are drawn.` : "";
    const onToggle = ({ target }: Event) => (this.showsText = (target as HTMLDetailsElement).open);
    return figure(() => this.#plot(), {
      description: `${title}: ${rows.length} rows and ${columns.length} columns.`,
      caption: html`${caption} ${cut}
        <details class="graph-text" @toggle=${onToggle}>
          <summary aria-label="${title} as text">As text</summary>${this.showsText ? this.#text() : nothing}
        </details>`,
      height,
    });
  }

  #plot(): ReturnType<typeof heatMap> {
    const { values, scale = largest(values) } = this.heat;
    const [rows, columns] = [this.heat.rows.slice(0, MOST_SHOWN), this.heat.columns.slice(0, MOST_SHOWN)];
    const shares = rows.map((_, row) => columns.map((_, column) => (values[row]?.[column] ?? 0) / scale));
    const shades = shares.map((row) => row.map((share) => Math.max(-1, Math.min(share, 1))));
    const label = (row: number, column: number) =>
      rows.length > MOST_NUMBERED ? "" : fixed(shares[row]?.[column] ?? 0, columns.length > 5 ? 1 : 2);
    const options = heatMap(columns, rows, shades, label);
    const ticks = [...columns.keys()].filter((at) => at % Math.ceil(columns.length / MOST_TICKS) === 0);
    return { ...options, x: { ...options.x, ticks } };
  }

  #text(): TemplateResult {
    const { title, rows, columns, values } = this.heat;
    const cell = (value: number) => html`<td>${number(Number(value.toPrecision(2)))}</td>`;
    const line = (name: string, row: number) =>
      html`<tr><th scope="row">${name}</th>${Array.from(values[row] ?? [], cell)}</tr>`;
    return html`<div class="scrolls" role="group" aria-label=${title} tabindex="0"><table class="tally">
      <thead><tr><td></td>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${rows.map(line)}</tbody>
    </table></div>`;
  }
}
