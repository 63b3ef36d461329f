import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { isNamedBy, type OpenTable } from "../desk/open-table.js";
import { homeOf } from "../embed/home.js";
import type { Look } from "../embed/look.js";
import { type Parts, partsOf } from "../embed/parts.js";
import { download } from "../exports/delivery.js";
import type { Experiment, LinkOptions, Method, Report, Sweep } from "../generated/unmix.js";
import { Asker } from "../ui/asker.js";
import { Part } from "../ui/part.js";
import { choices, tick } from "./choices.js";
import "./copy-box.js";
import { linkNote, type Shared, sharedLink } from "./links.js";
import { demoFile, frameSnippet, scriptSnippet } from "./snippets.js";

/** A frame's height follows the preview's within these bounds, in pixels. Past them it scrolls. */
const [LOWEST, HIGHEST, FRAME_MARGINS] = [240, 1000, 40];
const DEMO_NOTE = "One HTML file that works with no network.";
const BLOCKED_NOTE = "If nothing was saved, this page blocks downloads. Open the link in a new tab.";

/** Makes links, snippets and a single file of the lab that it is in, with a live preview. It fires `close`. */
@customElement("unmix-share")
export class ShareDialog extends Part {
  @property({ attribute: false }) experiment!: Experiment;
  @property({ attribute: false }) report?: Report;
  @property({ attribute: false }) rivals?: Method[];
  @property({ attribute: false }) sweep?: Sweep;
  @property({ attribute: false }) table?: OpenTable;
  /** How the lab is shown now, which is where the choices start. */
  @property({ attribute: false }) look: Look = {};
  @property() heading = "";
  /** Closed, it keeps the choices. */
  @property({ type: Boolean }) open = false;

  @state() private chosen: LinkOptions = {};
  /** The table that the user has asked to put into the link. Another one needs asking again. */
  @state() private included?: OpenTable;
  @state() private parts: Parts = { controls: [], panels: [] };
  @state() private height = HIGHEST;
  @state() private saveNote = DEMO_NOTE;

  /** `bare` has no look, so that the preview can change its look without running again. */
  #links = new Asker<Record<"page" | "embed" | "bare", string>>(this);
  #sizes = new ResizeObserver(([entry]) => {
    const height = 20 * Math.ceil(((entry?.contentRect.height ?? 0) + FRAME_MARGINS) / 20);
    this.height = Math.min(Math.max(height, LOWEST), HIGHEST);
  });

  get #root(): ShadowRoot {
    return this.getRootNode() as ShadowRoot;
  }

  get #options(): LinkOptions {
    return { ...this.look, ...this.chosen, rivals: this.rivals, sweep: this.sweep };
  }

  get #shared(): Shared {
    return { experiment: this.experiment, report: this.report, included: this.included };
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("open")) this.#links.forget();
    if (!this.open) return;
    if (
      !["open", "experiment", "report", "rivals", "sweep", "chosen", "included"].some((name) =>
        changed.has(name),
      )
    )
      return;
    const [shared, options] = [this.#shared, this.#options];
    const isCutDown = Boolean(options.embed || options.controls || options.panels);
    this.#links.ask(async () => {
      const [page, embed, bare] = await Promise.all([
        sharedLink(shared, { ...options, embed: isCutDown }),
        sharedLink(shared, { ...options, embed: true }),
        sharedLink(shared, { autorun: options.autorun, rivals: options.rivals, sweep: options.sweep }),
      ]);
      // By now the lab's panels have drawn the scene that came with these properties.
      this.parts = partsOf(this.#root);
      return { page, embed, bare };
    });
  }

  protected override updated(): void {
    const [dialog, preview] = [this.querySelector("dialog"), this.querySelector("unmix-lab")];
    if (dialog?.open === false) dialog.showModal();
    if (preview) this.#sizes.observe(preview);
    else this.#sizes.disconnect();
  }

  protected override render(): TemplateResult | typeof nothing {
    if (!this.open) return nothing;
    const choose = (changes: LinkOptions) => (this.chosen = { ...this.chosen, ...changes });
    return html`<dialog aria-labelledby="share-heading" @close=${() => this.dispatchEvent(new Event("close"))}>
      <div class="share-top">
        <h2 id="share-heading">Share this experiment</h2>
        <button @click=${() => this.querySelector("dialog")?.close()}>Close</button>
      </div>
      <div class="share-columns">
        <div class="share-form">
          ${choices(this.#options, this.parts, choose)} ${this.#tableTick()}
        </div>
        <div class="share-form share-results">${this.#results()}</div>
        <section class="share-preview" aria-label="Preview" tabindex="0" data-theme=${this.#options.theme ?? nothing}>
          <p class="hint">What your readers see</p>
          ${this.#preview()}
        </section>
      </div>
    </dialog>`;
  }

  #tableTick(): TemplateResult | typeof nothing {
    const { table, included, experiment } = this;
    if (!isNamedBy(experiment.data, table)) return nothing;
    return tick(
      "Put the table into the link",
      included === table,
      (isOn) => (this.included = isOn ? table : undefined),
    );
  }

  #results(): TemplateResult {
    const { problem } = this.#links;
    const links = problem ? undefined : this.#links.reply;
    const { page, script, isPublic } = homeOf(this.#root.host);
    const title = this.#options.title ?? this.heading;
    const box = (label: string, text = "") =>
      html`<unmix-copy-box .label=${label} .text=${text}></unmix-copy-box>`;
    const save = async () => {
      try {
        const file = await demoFile(links?.page ?? "", isPublic ? page : undefined);
        download({ name: "unmix-demo.html", blob: new Blob([file], { type: "text/html" }) });
        this.saveNote = parent === window ? DEMO_NOTE : BLOCKED_NOTE;
      } catch (error) {
        this.saveNote = (error as Error).message;
      }
    };
    return html`
      ${problem ? html`<p role="alert" data-outcome="wrong">${problem}</p>` : nothing}
      ${
        isPublic
          ? nothing
          : html`<p class="share-warning"><b>Students cannot open these links:</b> this copy of Unmix is only on your computer.
              Send them the downloaded demo instead, or publish the site.</p>`
      }
      <div class="row share-save">
        <button ?disabled=${!links} @click=${save}>Download this demo</button>
        <p class="hint" role="status">${this.saveNote}</p>
      </div>
      ${box("Link to this experiment", links && page + links.page)}
      <p class="hint">${linkNote(this.#shared, this.table)}</p>
      ${box("Frame, for Canvas, Moodle, Quarto, Jupyter Book and reveal.js", links && frameSnippet(page + links.embed, title, this.height))}
      ${script ? box("Script, for a page of your own", links && scriptSnippet(script, links.embed)) : nothing}`;
  }

  #preview(): TemplateResult | typeof nothing {
    const { controls, panels, title, caption, theme, exercise } = this.#options;
    const link = this.#links.reply?.bare;
    if (!link) return nothing;
    return html`<unmix-lab link=${link} controls=${controls?.join(" ") ?? nothing} panels=${panels?.join(" ") ?? nothing}
      heading=${title ?? nothing} caption=${caption ?? nothing} theme=${theme ?? nothing} ?exercise=${exercise}></unmix-lab>`;
  }
}
