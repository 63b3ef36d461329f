import { html, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { Part } from "../ui/part.js";

/** Text with a Copy button. It can always be selected, since the clipboard may be blocked. */
@customElement("unmix-copy-box")
export class CopyBox extends Part {
  @property() label = "";
  @property() text = "";
  @state() private feedback = "";

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("text")) this.feedback = "";
  }

  #select(): void {
    this.querySelector("textarea")?.select();
  }

  async #copy(): Promise<void> {
    this.#select();
    try {
      await navigator.clipboard.writeText(this.text);
      this.feedback = "Copied.";
    } catch {
      this.feedback = "The clipboard is blocked here. The text is selected, so copy it by hand.";
    }
  }

  protected override render(): TemplateResult {
    return html`<div class="row">
        <label class="field"><span>${this.label}</span>
          <textarea readonly rows="2" .value=${this.text} @focus=${this.#select}></textarea>
        </label>
        <button ?disabled=${!this.text} @click=${this.#copy}>Copy</button>
      </div>
      <p class="hint" role="status"><b>${this.feedback}</b></p>`;
  }
}
