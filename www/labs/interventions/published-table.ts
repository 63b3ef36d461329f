import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { meanCell } from "../../sweep/results.js";
import { type Cell, KINDS, PUBLISHED, TABLE } from "./studies.js";
import { failureCell, StudyPanel } from "./study-panel.js";

const HEADINGS = ["SHD", "MCC", "SHD", "MCC", "Failed", "SHD", "MCC", "Undecided"];

/** The paper's table, beside the same protocol run here with both methods. */
@customElement("unmix-published-table")
export class PublishedTable extends StudyPanel {
  protected readonly cells = TABLE;

  protected override render(): TemplateResult {
    return html`<h3>The published table</h3>
      <p>Random graphs of 4 to 8 latents, with 50 observed variables and 100,000 rows in each environment.</p>
      ${this.controls("Recompute the table")}
      <div class="scrolls" role="group" aria-label="Published and recomputed results" tabindex="0"><table class="tally study">
        <thead>
          <tr><td></td><th scope="colgroup" colspan="2">As published</th>
            <th scope="colgroup" colspan="3">The paper’s algorithm, here</th><th scope="colgroup" colspan="3">Our default</th></tr>
          <tr><td></td>${HEADINGS.map((heading) => html`<th scope="col">${heading}</th>`)}</tr>
        </thead>
        ${KINDS.map((kind) => html`<tbody>${PUBLISHED.filter(({ cells }) => cells[0]?.interventions === kind).map((row) => this.#row(row))}</tbody>`)}
      </table></div>
      <p class="hint">Means ± standard errors. The published means are of 100 runs (Varıcı et al. 2024). As there, a failed search is left
        out of the mean. An undecided result of our default stays in, as a graph with no edges.</p>`;
  }

  #row({ label, shd, mcc, cells }: (typeof PUBLISHED)[number]): TemplateResult {
    const results = (cell: Cell) => {
      const tally = this.tally(cell);
      return [meanCell(tally?.shd, 2), meanCell(tally?.mcc, 3), failureCell(tally)];
    };
    return html`<tr><th scope="row">${label}</th>
      <td>${shd}</td><td>${mcc}</td>${cells.map(results)}
    </tr>`;
  }
}
