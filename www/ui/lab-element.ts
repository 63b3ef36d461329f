import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import { customElement, state } from "lit/decorators.js";
import { link, readLink } from "../api/links.js";
import { gallery } from "../api/presets.js";
import { describeTable } from "../api/tables.js";
import type { Experiment, LinkOptions, Method, Preset } from "../generated/unmix.js";
import { labOf, labs, presetsOf } from "../labs/index.js";
import type { Desk, Lab, OpenTable } from "../labs/lab.js";
import graphStyles from "../plots/graph.css?inline";
import controlStyles from "./controls.css?inline";
import { acceptDrops } from "./drop.js";
import figureStyles from "./figures.css?inline";
import editorStyles from "./graph-editor.css?inline";
import labStyles from "./lab.css?inline";
import { backendLine, errorBox, verdictCard } from "./messages.js";
import { navigation } from "./navigation.js";
import { Player } from "./player.js";
import { presetPicker, settingsPanel } from "./settings.js";
import "./share.js";
import { transport } from "./transport.js";

interface Adoption {
  preset?: Preset;
  /** Those of the link that the experiment came from. */
  options?: LinkOptions;
  remark?: string;
  /** Left out, they stay as they are. */
  rivals?: Method[];
}

/**
 * The root of a lab. It holds the experiment, and fires `linkchange` when `address` changes.
 * It reflects `data-state`, `data-backend` and, when done, `data-digest`.
 */
@customElement("unmix-lab")
export class LabElement extends LitElement {
  static override styles = [
    labStyles,
    controlStyles,
    figureStyles,
    graphStyles,
    editorStyles,
    ...labs.map(({ styles = "" }) => styles),
  ].map(unsafeCSS);

  @state() private experiment?: Experiment;
  @state() private origin: Adoption = {};
  @state() private table?: OpenTable;
  @state() private showsSettings = false;
  @state() private showsShare = false;

  /** Where the user left each lab. */
  #bookmarks = new Map<Lab, [Experiment, Adoption]>();
  #player = new Player(() => this.requestUpdate());
  #fragment = "";
  #embedded = false;
  #edits: Promise<void> = Promise.resolve();

  constructor() {
    super();
    acceptDrops(this, (file) => void this.openTable(file));
  }

  /** The address that opens the current experiment. */
  get address(): string {
    return this.#base + this.#fragment;
  }

  get embedded(): boolean {
    return this.#embedded;
  }

  /** The title of the lab on show. */
  get heading(): string {
    return this.#lab.title;
  }

  get #lab(): Lab {
    return labOf(this.experiment ?? (gallery[0] as Preset).experiment);
  }

  get #base(): string {
    return location.href.replace(/#.*/s, "");
  }

  /** Opens a link's fragment, or the first preset if that is empty. */
  open(fragment: string): Promise<void> {
    const preset = gallery[0] as Preset;
    return this.#edit(async () => {
      if (!fragment) return this.#adopt(...opening(preset));
      try {
        const { experiment, options } = await readLink(fragment);
        this.#embedded = options.embed ?? false;
        await this.#adopt(experiment, { options, rivals: options.rivals ?? [] });
      } catch (error) {
        // Unfitted, so that nobody takes the stand-in for the result they were sent.
        if (!this.experiment) await this.#adopt(preset.experiment, { preset, options: { autorun: false } });
        this.dispatchEvent(new Event("linkchange"));
        throw error;
      }
    });
  }

  /** Fits the current method to a file. One that a link names keeps the link's choice of columns. */
  openTable(file: File): Promise<void> {
    return this.#edit(async () => {
      const table = { ...(await describeTable(file)), file };
      const current = this.experiment as Experiment;
      const awaited =
        current.data.kind === "csv" && current.data.hash !== this.table?.hash ? current.data : undefined;
      if (awaited?.hash === table.hash) {
        this.table = table;
        return this.#adopt(current, { options: { ...this.origin.options, autorun: true } });
      }
      const { changes, isUsable } = this.#lab.readTable(table, current);
      // Trying it gets the estimator's own account of what is missing, and changes nothing here.
      if (!isUsable) return this.#player.load(withTable({ ...current, ...changes }, table), true);

      this.table = table;
      const remark = awaited && `This file differs from “${awaited.name}”, which the link was made with.`;
      await this.#adopt({ ...current, ...changes, queries: [] }, { remark });
    });
  }

  #openLab(lab: Lab): Promise<void> {
    const [experiment, { preset, rivals }] = this.#bookmarks.get(lab) ?? opening(presetsOf(lab)[0] as Preset);
    return this.#edit(() => this.#adopt(experiment, { preset, rivals }));
  }

  /** Edits go one at a time, so that each builds on the last. */
  #edit(edit: () => Promise<void>): Promise<void> {
    this.#edits = this.#edits.then(edit).catch((error) => this.#player.complain(error));
    return this.#edits;
  }

  async #adopt(experiment: Experiment, origin: Adoption): Promise<void> {
    await this.#record(experiment, origin);
    this.#load(origin.options?.autorun ?? true);
  }

  /** Checks an experiment and fills in its defaults by way of its link. */
  async #record(experiment: Experiment, origin: Adoption): Promise<void> {
    const { rivals = this.origin.rivals } = origin;
    this.#fragment = await link(experiment, { ...origin.options, embed: this.#embedded, rivals });
    const read = await readLink(this.#fragment);
    const filled = { ...read.experiment, queries: experiment.queries };
    // One lab cannot draw another's scene.
    if (labOf(filled) !== this.#lab) this.#player.clear();
    [this.experiment, this.origin] = [filled, { ...origin, rivals: read.options.rivals ?? [] }];
    this.#bookmarks.set(this.#lab, [filled, this.origin]);
    this.dispatchEvent(new Event("linkchange"));
  }

  #load(autorun: boolean): void {
    const experiment = this.experiment as Experiment;
    if (this.#lab.prompt(experiment)) this.#player.clear();
    else this.#player.load(withTable(experiment, this.table), autorun, this.#lab.reportOptions);
  }

  #desk(experiment: Experiment): Desk {
    const latest = () => this.experiment ?? experiment;
    return {
      experiment,
      table: this.table,
      scene: this.#player.scene,
      rivals: this.origin.rivals ?? [],
      change: (wanted) =>
        void this.#edit(() => {
          const changes = typeof wanted === "function" ? wanted(latest()) : wanted;
          // Questions are about one set of data.
          const queries = "data" in changes || "seed" in changes ? [] : latest().queries;
          return this.#adopt({ ...latest(), queries, ...changes }, {});
        }),
      ask: (queries) => void this.#edit(() => this.#record({ ...latest(), queries }, this.origin)),
      race: (change) =>
        void this.#edit(() =>
          this.#record(latest(), { ...this.origin, rivals: change(this.origin.rivals ?? []) }),
        ),
    };
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#player.clear();
  }

  protected override updated(): void {
    const { state, scene } = this.#player;
    const reflected = {
      state,
      backend: scene?.status.backend.kind,
      digest: state === "done" && scene?.report?.digest,
    };
    for (const [name, value] of Object.entries(reflected)) {
      if (!value) delete this.dataset[name];
      else if (this.dataset[name] !== value) this.dataset[name] = value;
    }
  }

  protected override render(): TemplateResult {
    const [lab, player] = [this.#lab, this.#player];
    if (!this.experiment) return player.error ? errorBox(player) : html`<p class="hint">Loading…</p>`;
    const desk = this.#desk(this.experiment);
    const openTable = (file: File) => void this.openTable(file);
    const openPreset = (preset: Preset) => void this.#edit(() => this.#adopt(...opening(preset)));
    const toggleSettings = () => (this.showsSettings = !this.showsSettings);
    const toggleShare = () => (this.showsShare = !this.showsShare);
    const prompt = lab.prompt(this.experiment);

    return html`${this.#embedded ? nothing : navigation(lab, (other) => void this.#openLab(other))}
    <div class="frame">
      <div class="side card">
        <h2>${lab.title}</h2>
        <p class="hint">${lab.introduction}</p>
        ${presetPicker(presetsOf(lab), this.origin.preset, openPreset)}
        <button class="fold" aria-expanded=${this.showsSettings} @click=${toggleSettings}>Data and method</button>
        <div class="settings" ?data-open=${this.showsSettings}>${settingsPanel(lab, desk, openTable)}</div>
      </div>
      <div class="stage">
        <div class="card bar">
          ${transport(player, (autorun) => this.#load(autorun), !prompt)}
          <button class="share" aria-expanded=${this.showsShare} @click=${toggleShare}>Share</button>
          ${backendLine(player)}
          ${this.showsShare ? this.#sharePanel(this.experiment) : nothing}
        </div>
        ${player.error ? errorBox(player, { desk, openTable }) : nothing}
        ${prompt ? html`<p class="card verdict">${prompt}</p>` : verdictCard(lab, player, this.origin)}
        ${player.scene ? lab.figures(player.scene, desk) : nothing}
      </div>
    </div>`;
  }

  #sharePanel(experiment: Experiment): TemplateResult {
    const report = this.#player.isStale ? undefined : this.#player.scene?.report;
    return html`<unmix-share .experiment=${experiment} .report=${report} .rivals=${this.origin.rivals} .base=${this.#base}></unmix-share>`;
  }
}

function opening(preset: Preset): [Experiment, Adoption] {
  return [preset.experiment, { preset, rivals: preset.rivals ?? [] }];
}

/** The experiment as it is run: with the open file if it names that, and without the page's questions. */
function withTable({ data, ...experiment }: Experiment, table?: OpenTable): Experiment {
  const isOpen = data.kind === "csv" && table !== undefined && data.hash === table.hash;
  return { ...experiment, queries: [], data: isOpen ? { ...data, bytes: table.file } : data };
}
