import {
  html,
  nothing,
  type ReactiveController,
  type ReactiveControllerHost,
  type TemplateResult,
} from "lit";
import { type SweepOptions, type SweepResult, sweep } from "../api/sweep.js";
import type { Experiment } from "../generated/unmix.js";
import { number } from "../ui/format.js";

/** Runs an element's sweep until it ends, is stopped or leaves the page. It reflects `data-runs` on the element. */
export class SweepRunner implements ReactiveController {
  result?: SweepResult;
  problem = "";

  #host: ReactiveControllerHost & HTMLElement;
  /** Present while it runs. */
  #work?: AbortController;

  constructor(host: ReactiveControllerHost & HTMLElement) {
    this.#host = host;
    host.addController(this);
  }

  get state(): "idle" | "running" | "stopped" | "done" {
    const summary = this.result?.summary;
    if (this.#work || !summary) return this.#work ? "running" : "idle";
    return summary.done < summary.total ? "stopped" : "done";
  }

  async start(experiment: Experiment, options: SweepOptions): Promise<void> {
    this.clear();
    this.#work = new AbortController();
    const { signal } = this.#work;
    const onProgress = (soFar: SweepResult) => {
      this.result = soFar;
      this.#host.requestUpdate();
    };
    await sweep(experiment, { ...options, signal, onProgress }).catch((error: Error) => {
      if (!signal.aborted) this.problem = error.message;
    });
    if (!signal.aborted) this.stop();
  }

  stop(): void {
    this.#work?.abort();
    this.#work = undefined;
    this.#host.requestUpdate();
  }

  clear(): void {
    this.stop();
    [this.result, this.problem] = [undefined, ""];
  }

  hostUpdated(): void {
    this.#host.dataset.runs = this.state;
  }

  hostDisconnected(): void {
    this.stop();
  }

  /** `fields`, a button that says `action` or "Stop", the progress and any problem. */
  controls(fields: unknown, action: string, start: () => void): TemplateResult {
    const { done = 0, total = 0 } = this.result?.summary ?? {};
    const progress = html`<div class="progress"><progress aria-label="Runs finished" max=${total} value=${done}></progress>
      <span class="hint">${number(done)} of ${number(total)} runs</span></div>`;
    return html`<div class="row sweep-actions">
        ${fields}
        <button @click=${() => (this.#work ? this.stop() : start())}>${this.#work ? "Stop" : action}</button>
        ${total ? progress : nothing}
      </div>
      ${this.problem ? html`<p role="alert" data-outcome="wrong">${this.problem}</p>` : nothing}`;
  }
}
