import { html, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { link } from "../api/links.js";
import type { Equations, Experiment } from "../generated/unmix.js";
import { Asker } from "../ui/asker.js";
import { slider } from "../ui/controls.js";
import { Part } from "../ui/part.js";
import type { Desk } from "./lab.js";

/** The controls of an experiment whose data are typed equations. `rows` are the slider's stops. */
export function equationControls(desk: Desk, rows: number[]): TemplateResult {
  const data = desk.experiment.data as Required<Equations>;
  const edit = (changes: Equations) =>
    desk.change(({ data }) => (data.kind === "equations" ? { data: { ...data, ...changes } } : {}));
  return html`<unmix-equations data-control="equations" .text=${data.text} .experiment=${desk.experiment} .onUse=${(text: string) => edit({ text })}></unmix-equations>
    ${slider("Rows", rows, data.rows, (rows) => edit({ rows }), "rows")}`;
}

/** A box for structural equations, which says what is wrong with them as they are typed. */
@customElement("unmix-equations")
export class EquationBox extends Part {
  /** The equations in use. */
  @property() text = "";
  @property({ attribute: false }) experiment!: Experiment;
  @property({ attribute: false }) onUse!: (text: string) => void;

  @state() private draft = "";
  #checker = new Asker<string>(this);

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("text")) this.draft = this.text;
    if (!changed.has("draft")) return;
    const { experiment, draft: text } = this;
    // Making a link checks an experiment without running it.
    this.#checker.ask(() => link({ ...experiment, data: { kind: "equations", text, rows: 10 } }));
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.onUse(this.draft);
  }

  protected override render(): TemplateResult {
    const { problem } = this.#checker;
    const onInput = ({ target }: Event) => (this.draft = (target as HTMLTextAreaElement).value);
    return html`<label class="field"><span>Equations</span>
        <textarea rows="4" spellcheck="false" autocapitalize="off" autocomplete="off" aria-invalid=${problem !== ""}
          aria-describedby="equation-problem" .value=${this.draft} @input=${onInput} @keydown=${this.#onKey}></textarea>
      </label>
      <p id="equation-problem" class="hint" role="status" data-outcome="wrong">${problem}</p>
      <button ?disabled=${problem !== ""} @click=${() => this.onUse(this.draft)}>Use these equations</button>
      <details>
        <summary>What can I type?</summary>
        <p class="hint">One equation per variable, with <code>+ - * / ^</code>. Start a line with <code>hidden</code> to keep
          its variable from the method. Ctrl+Enter uses them.</p>
        <p class="hint"><b>Noise:</b> normal(mean, sd), laplace(mean, scale), uniform(low, high), exponential(rate),
          gumbel(mode, scale), student(degrees), bernoulli(p).</p>
        <p class="hint"><b>Functions:</b> abs, sqrt, exp, log, sin, cos, tanh, sigmoid, round, min, max.</p>
      </details>`;
  }
}
