import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { link } from "../api/links.js";
import type { Experiment, Method, Report } from "../generated/unmix.js";
import { isNamedBy, type OpenTable, withFile } from "../tables/open.js";
import { Part } from "./part.js";

/** Shows a link to the experiment. The text can always be selected, since the clipboard may be blocked. */
@customElement("unmix-share")
export class SharePanel extends Part {
  @property({ attribute: false }) experiment!: Experiment;
  /** The experiment's report, once there is one. */
  @property({ attribute: false }) report?: Report;
  @property({ attribute: false }) rivals?: Method[];
  @property({ attribute: false }) table?: OpenTable;
  /** The page's address, without a fragment. */
  @property() base = "";

  /** The table that the user has asked to put into the link. Another one needs asking again. */
  @state() private included?: OpenTable;
  @state() private address = "";
  @state() private feedback = "";

  protected override willUpdate(changed: PropertyValues): void {
    if (["experiment", "report", "included"].some((name) => changed.has(name))) void this.#writeLink();
  }

  async #writeLink(): Promise<void> {
    const { experiment, report, rivals } = this;
    // Only the CPU replays exactly, so a result from it is pinned to it.
    const isExact = report?.backend.kind === "cpu";
    const pinned: Experiment = isExact ? { ...experiment, backend: "cpu" } : experiment;
    const includeTable = isNamedBy(experiment.data, this.included);
    [this.address, this.feedback] = await link(includeTable ? withFile(pinned, this.table) : pinned, {
      ...(isExact && { digest: report.digest, release: report.release }),
      rivals,
      includeTable,
    }).then(
      (fragment): [string, string] => [this.base + fragment, ""],
      (error: Error): [string, string] => ["", error.message],
    );
  }

  async #copy(): Promise<void> {
    this.querySelector("input")?.select();
    try {
      await navigator.clipboard.writeText(this.address);
      this.feedback = "Copied.";
    } catch {
      this.feedback = "The clipboard is blocked here. The link is selected, so copy it by hand.";
    }
  }

  #tableBox(): TemplateResult {
    const isOn = this.included === this.table;
    return html`<label class="tick">
      <input type="checkbox" .checked=${isOn} @change=${() => (this.included = isOn ? undefined : this.table)} />
      Put the table into the link
    </label>`;
  }

  #tableNote(name?: string | null): string {
    const { data } = this.experiment;
    if (isNamedBy(data, this.included))
      return "Whoever gets this link can read the whole table, unused columns too.";
    if (isNamedBy(data, this.table) && this.table.example)
      return "This table comes with Unmix, so the link needs no file.";
    return `The table is not in the link. Whoever opens it is asked for their own copy of “${name}”.`;
  }

  protected override render(): TemplateResult {
    const { data } = this.experiment;
    const isLocal = /^(file:|https?:\/\/(localhost|127\.|\[::1\]))/.test(this.base);
    return html`<div class="row">
        <label class="field"><span>Link to this experiment</span>
          <input readonly .value=${this.address} @focus=${({ target }: Event) => (target as HTMLInputElement).select()} />
        </label>
        <button @click=${this.#copy}>Copy</button>
      </div>
      ${isNamedBy(data, this.table) ? this.#tableBox() : nothing}
      <p class="hint">
        <b role="status">${this.feedback}</b>
        ${
          data.kind === "csv"
            ? this.#tableNote(data.name)
            : "It holds the data settings, the method and the seed, so on the CPU it replays exactly."
        }
        ${isLocal ? "This address works only on this computer, but the part from # on opens in any copy of Unmix." : nothing}
      </p>`;
  }
}
