import { html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import type { MeanEstimate } from "../../generated/unmix.js";
import { type Choices, select } from "../../ui/controls.js";
import { fixed } from "../../ui/format.js";
import { Part } from "../../ui/part.js";
import { type Cell, study, type Tally } from "./studies.js";

const SEEDS: Choices<number> = [10, 30, 100].map((count) => [count, String(count)]);

/** A panel that runs a study at the press of a button. It stops when the user leaves the lab. */
export abstract class StudyPanel extends Part {
  @state() protected tallies = new Map<Cell, Tally>();
  @state() private seeds = 10;
  @state() private controller?: AbortController;
  @state() private problem = "";
  /** The number of runs in the latest study. */
  #total = 0;

  protected abstract readonly cells: Cell[];

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stop();
  }

  #stop(): void {
    this.controller?.abort();
    this.controller = undefined;
  }

  async #start(): Promise<void> {
    this.controller = new AbortController();
    const { signal } = this.controller;
    [this.tallies, this.problem, this.#total] = [new Map(), "", this.seeds * this.cells.length];
    try {
      for await (const [cell, tally] of study(this.cells, this.seeds, { signal })) {
        if (!signal.aborted) this.tallies = new Map(this.tallies).set(cell, tally);
      }
    } catch (error) {
      if (!signal.aborted) this.problem = (error as Error).message;
    }
    if (!signal.aborted) this.controller = undefined;
  }

  /** `action` is the text on the button that starts it. */
  protected controls(action: string): TemplateResult {
    const runs = [...this.tallies.values()].reduce((sum, { runs }) => sum + runs, 0);
    const [done, total] = [runs, this.#total].map((count) => count.toLocaleString("en"));
    const progress = html`<div class="progress"><progress aria-label="Runs finished" max=${this.#total} value=${runs}></progress>
      <span class="hint">${done} of ${total} runs</span></div>`;
    return html`<div class="row actions">
        ${select("Seeds", SEEDS, this.seeds, (seeds) => (this.seeds = seeds))}
        <button @click=${() => (this.controller ? this.#stop() : this.#start())}>${this.controller ? "Stop" : action}</button>
        ${this.#total ? progress : nothing}
      </div>
      ${this.problem ? html`<p role="alert">${this.problem}</p>` : nothing}`;
  }
}

/** A mean and its standard error, as a table's cell. */
export function estimateCell(estimate: MeanEstimate | undefined, digits: number): TemplateResult {
  const error = estimate?.standardError;
  return html`<td>${estimate ? fixed(estimate.mean, digits) : "–"}${error === undefined ? nothing : html` <span class="hint">± ${fixed(error, digits)}</span>`}</td>`;
}

export function failureCell(tally?: Tally): TemplateResult {
  return html`<td class="hint">${tally ? `${tally.failures} of ${tally.runs}` : "–"}</td>`;
}
