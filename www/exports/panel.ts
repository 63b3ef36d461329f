import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { applyModelToCsv } from "../api/models.js";
import type { Session } from "../api/session.js";
import type { ExportListing } from "../generated/unmix.js";
import { descriptionOf, figuresIn, titleOf, toPng, toSvg } from "../plots/standalone.js";
import { filePicker, select } from "../ui/controls.js";
import { shorten } from "../ui/format.js";
import { Part } from "../ui/part.js";
import { download, type Export, preview } from "./delivery.js";

const MODEL = "model.json";

/** Offers a run's files and the page's figures, and applies a model to new rows. */
@customElement("unmix-export")
export class ExportPanel extends Part {
  /** That of the run on show, once it has finished. */
  @property({ attribute: false }) session?: Session;

  @state() private files: ExportListing[] = [];
  @state() private fileName = "";
  @state() private figures: HTMLElement[] = [];
  @state() private figureAt = 0;
  @state() private format: "SVG" | "PNG" = "SVG";
  @state() private savedModel?: File;
  @state() private status = "";
  @state() private shown: unknown = nothing;

  #request = 0;
  /** Figures come and go as rivals finish and sections open. */
  #observer = new MutationObserver(() => this.#findFigures());

  override connectedCallback(): void {
    super.connectedCallback();
    this.#observer.observe(this.getRootNode(), { subtree: true, childList: true, attributeFilter: ["open"] });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer.disconnect();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!this.hasUpdated) this.#findFigures();
    if (changed.has("session")) void this.#listFiles();
  }

  async #listFiles(): Promise<void> {
    const { session } = this;
    this.#request++;
    [this.files, this.shown, this.status] = [[], nothing, ""];
    try {
      const files = (await session?.exports()) ?? [];
      if (session === this.session) this.files = files;
    } catch (error) {
      if (session === this.session) this.status = (error as Error).message;
    }
  }

  #findFigures(): void {
    const found = figuresIn(this.getRootNode() as ShadowRoot);
    const isSame = found.length === this.figures.length && found.every((one, at) => one === this.figures[at]);
    if (!isSame) this.figures = found;
  }

  /** Only the latest request gets to speak. */
  async #deliver(way: "download" | "show", make: () => Promise<Export>): Promise<void> {
    const request = ++this.#request;
    [this.status, this.shown] = ["Writing…", nothing];
    try {
      const made = await make();
      if (way === "download") download(made);
      const shown = way === "show" ? await preview(made) : nothing;
      const advice = way === "download" ? "If nothing was saved, downloads are blocked here: use Show." : "";
      if (request === this.#request) [this.shown, this.status] = [shown, made.remark ?? advice];
    } catch (error) {
      if (request === this.#request) this.status = (error as Error).message;
    }
  }

  #buttons(what: string, make?: () => Promise<Export>): TemplateResult {
    const button = (text: string, way: "download" | "show") =>
      html`<button aria-label="${text} ${what}" ?disabled=${!make} @click=${() => make && this.#deliver(way, make)}>${text}</button>`;
    return html`${button("Download", "download")}${button("Show", "show")}`;
  }

  #filePart(): TemplateResult {
    const { files, session } = this;
    const file = files.find(({ name }) => name === this.fileName) ?? files[0];
    if (!file || !session) {
      return html`<p class="hint">${session ? "Listing the files…" : "Files can be exported once the run has finished."}</p>`;
    }
    const make = async () => ({ name: file.name, blob: await session.export(file.name) });
    const choices = files.map(({ name }) => [name, name] as const);
    return html`<div class="row">
        ${select("File", choices, file.name, (name) => (this.fileName = name))}
        ${this.#buttons("the file", file.refusal ? undefined : make)}
      </div>
      <p class="hint">${file.refusal ?? file.about}</p>`;
  }

  #figurePart(): TemplateResult {
    const { figures, format } = this;
    const at = this.figureAt < figures.length ? this.figureAt : 0;
    const figure = figures[at];
    if (!figure) return html`<p class="hint">There are no figures yet.</p>`;
    const choices = figures.map((one, index) => [index, `${index + 1}. ${nameOf(one)}`] as const);
    const make = async () => {
      const svg = toSvg(figure);
      const blob = format === "PNG" ? await toPng(svg) : new Blob([svg], { type: "image/svg+xml" });
      return { name: `figure-${at + 1}.${format.toLowerCase()}`, blob };
    };
    const formats = (["SVG", "PNG"] as const).map((name) => [name, name] as const);
    return html`<div class="row">
        ${select("Figure", choices, at, (index) => (this.figureAt = index))}
        ${select("Format", formats, format, (name) => (this.format = name))}
        ${this.#buttons("the figure", make)}
      </div>
      <p class="hint">As it stands on the page, on white, with its title and legend.</p>`;
  }

  #modelPart(): TemplateResult {
    const { savedModel, session } = this;
    const own = this.files.find(({ name }) => name === MODEL);
    const model = savedModel
      ? async () => savedModel
      : session && !own?.refusal && (() => session.export(MODEL));
    const apply = (rows: File) =>
      model &&
      this.#deliver("show", async () => {
        const { about, notices, csv } = await applyModelToCsv(await model(), rows);
        return {
          name: "applied.csv",
          blob: csv,
          remark: [about, ...notices.map(({ message }) => message)].join(" "),
        };
      });
    const source = savedModel ? `“${savedModel.name}”` : "this run’s model";
    return html`<div class="row">
        ${model ? filePicker("Apply to new rows…", apply) : nothing}
        ${filePicker("Load a saved model…", (file) => (this.savedModel = file), ".json")}
        ${savedModel ? html`<button @click=${() => (this.savedModel = undefined)}>Unload</button>` : nothing}
      </div>
      <p class="hint">${model ? `Applies ${source} to a table, whose columns are matched by name.` : own?.refusal}</p>`;
  }

  protected override render(): TemplateResult {
    return html`<div class="export-parts" role="group" aria-label="Export">
        <div>${this.#filePart()}</div>
        <div>${this.#figurePart()}</div>
        <div>${this.#modelPart()}</div>
      </div>
      <p class="export-status" role="status">${this.status}</p>
      ${this.shown}`;
  }
}

function nameOf(figure: HTMLElement): string {
  const [title, description] = [titleOf(figure), descriptionOf(figure)];
  return shorten(
    description.startsWith(title) ? description : [title, description].filter(Boolean).join(": "),
    80,
  );
}
