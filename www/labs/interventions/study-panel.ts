import { html, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Scene } from "../../desk/player.js";
import { SweepRunner } from "../../sweep/runner.js";
import { type Choices, select } from "../../ui/controls.js";
import { Part } from "../../ui/part.js";
import { type Cell, sweepOf, type Tally, tallyOf } from "./studies.js";

const SEEDS: Choices<number> = [10, 30, 100].map((count) => [count, String(count)]);

/** A panel that runs a study at the press of a button. It stops when the user leaves the lab. */
export abstract class StudyPanel extends Part {
  @property({ attribute: false }) gate?: Scene["gate"];
  @state() private seeds = 10;

  protected readonly runner = new SweepRunner(this);
  protected abstract readonly cells: Cell[];

  /** Present once the cell has a run. */
  protected tally(cell: Cell): Tally | undefined {
    const summary = this.runner.result?.summary.cells[this.cells.indexOf(cell)];
    return summary?.done ? tallyOf(cell, summary) : undefined;
  }

  /** `action` is the text on the button that starts it. */
  protected controls(action: string): TemplateResult {
    const start = () => {
      const [experiment, sweep] = sweepOf(this.cells, this.seeds);
      void this.runner.start(experiment, { ...sweep, gate: this.gate });
    };
    return this.runner.controls(
      select("Seeds", SEEDS, this.seeds, (seeds) => (this.seeds = seeds)),
      action,
      start,
    );
  }
}

export function failureCell(tally?: Tally): TemplateResult {
  return html`<td class="hint">${tally ? `${tally.failures} of ${tally.runs}` : "–"}</td>`;
}
