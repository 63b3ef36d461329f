import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { packForMany } from "../api/parcel.js";
import { planRefits, refit } from "../api/stability.js";
import type { Player, Scene } from "../desk/player.js";
import type { Check, Stability, StabilityOptions, StabilityPlan, Vary } from "../generated/unmix.js";
import { select } from "../ui/controls.js";
import { Part } from "../ui/part.js";
import { supportList } from "./support.js";

const REPEATS = [5, 10, 20, 50, 200];
const VARIED: Record<Vary, string> = { rows: "Rows", blocks: "Blocks of rows", seed: "Seed" };

/** The panel for a finished run. Each run gets a new one, and removing the old one stops its refits. */
export function trustPanel({ scene, isStale }: Player): unknown {
  if (!scene?.report || isStale) return nothing;
  return keyed(
    scene.session,
    html`<unmix-trust class="card panel" data-panel="trust" .scene=${scene}></unmix-trust>`,
  );
}

/** Shows the checks of a run's assumptions, and repeats its fit on request. It reflects `data-refits`. */
@customElement("unmix-trust")
export class TrustPanel extends Part {
  @property({ attribute: false }) scene!: Scene;

  @state() private plan?: StabilityPlan;
  @state() private tally?: Stability;
  /** Present while refits are under way. */
  @state() private work?: AbortController;
  @state() private problem = "";

  /** Settles once the plan has caught up with the controls. */
  #choices = Promise.resolve();

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stop();
  }

  protected override firstUpdated(): void {
    this.#choose({});
  }

  protected override updated(): void {
    const ending = this.tally?.done === this.plan?.repeats ? "done" : "stopped";
    if (this.work) this.dataset.refits = "running";
    else this.dataset.refits = this.tally ? ending : "idle";
  }

  #choose(changes: StabilityOptions): void {
    this.#stop();
    const choose = async () => {
      const options = { vary: this.plan?.vary, repeats: this.plan?.repeats, ...changes };
      [this.plan, this.tally] = [await planRefits(this.scene.session, options), undefined];
    };
    this.#choices = this.#choices.then(choose).catch((error: Error) => {
      this.problem = error.message;
    });
  }

  async #start(): Promise<void> {
    const work = new AbortController();
    [this.work, this.tally, this.problem] = [work, undefined, ""];
    const { session, experiment, gate } = this.scene;
    const onProgress = (soFar: Stability) => (this.tally = soFar);
    try {
      await this.#choices;
      const { vary, repeats } = this.plan as StabilityPlan;
      await refit(session, await packForMany(experiment), {
        vary,
        repeats,
        signal: work.signal,
        onProgress,
        gate,
      });
    } catch (error) {
      if (!work.signal.aborted) this.problem = (error as Error).message;
    }
    if (this.work === work) this.work = undefined;
  }

  #stop(): void {
    this.work?.abort();
    this.work = undefined;
  }

  protected override render(): TemplateResult {
    const checks = this.scene.report?.checks ?? [];
    return html`<h3>How far can I trust this?</h3>
      ${checks.length ? checkList(checks) : nothing}
      <h4>Does the answer come back?</h4>
      ${this.plan ? this.#refits(this.plan) : nothing}
      ${this.problem ? html`<p role="alert">${this.problem}</p>` : nothing}`;
  }

  #refits(plan: StabilityPlan): TemplateResult {
    const { work, tally } = this;
    const done = tally?.done ?? 0;
    const varied = plan.choices.map((vary) => [vary, VARIED[vary]] as const);
    const counts = REPEATS.map((count) => [count, String(count)] as const);
    const action = plan.vary === "seed" ? "Try other seeds" : "Resample";
    const stopped = done < plan.repeats ? "Stopped early. " : "";
    // While the counts change, a screen reader is left in peace.
    return html`<p class="hint">${plan.scheme}</p>
      <div class="trust-controls">
        ${select("Vary", varied, plan.vary, (vary) => this.#choose({ vary }))}
        ${select("Refits", counts, plan.repeats, (repeats) => this.#choose({ repeats }))}
        <button @click=${() => (work ? this.#stop() : void this.#start())}>${work ? "Stop" : action}</button>
        <div class="progress" ?hidden=${!work && !tally}>
          <progress aria-label="Refits done" max=${plan.repeats} value=${done}></progress>
          <span class="hint">${done} of ${plan.repeats}</span>
        </div>
      </div>
      <p class="trust-summary" aria-live=${work ? "off" : "polite"}>${work || !tally ? "" : stopped}${tally?.summary}</p>
      ${tally ? supportList(tally) : nothing}`;
  }
}

function checkList(checks: Check[]): TemplateResult {
  const item = ({ label, doubt }: Check) => html`<li ?data-doubted=${doubt !== undefined}>
    <b>${label}:</b> ${doubt === undefined ? "nothing found against it." : html`<b>in doubt.</b> ${doubt}`}
  </li>`;
  return html`<h4>Do the data suit the method?</h4>
    <ul class="trust-checks">${checks.map(item)}</ul>`;
}
