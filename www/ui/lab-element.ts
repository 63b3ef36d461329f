import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import "../about/about.js";
import aboutStyles from "../about/about.css?inline";
import { refusal } from "../api/errors.js";
import { link, readLink } from "../api/links.js";
import { gallery } from "../api/presets.js";
import { exerciseCard, titleCard } from "../embed/captions.js";
import { concealScene } from "../embed/conceal.js";
import embedStyles from "../embed/embed.css?inline";
import { homeOf, isSite } from "../embed/home.js";
import { type Look, lookOf, OPTION_ATTRIBUTES, optionsOf } from "../embed/look.js";
import { partRules } from "../embed/parts.js";
import { Presence } from "../embed/presence.js";
import type { Experiment, LinkOptions, Method, Preset, Report } from "../generated/unmix.js";
import "../exports/panel.js";
import exportStyles from "../exports/styles.css?inline";
import { labOf, labs, presetsOf } from "../labs/index.js";
import type { Desk, Lab } from "../labs/lab.js";
import graphStyles from "../plots/graph.css?inline";
import "../share/dialog.js";
import shareStyles from "../share/styles.css?inline";
import { acceptTables } from "../tables/intake.js";
import { isNamedBy, type OpenTable, openFile, tableFor, withFile, withoutText } from "../tables/open.js";
import { tablePanel } from "../tables/panel.js";
import { checkColumns, onTable } from "../tables/reading.js";
import tableStyles from "../tables/styles.css?inline";
import controlStyles from "./controls.css?inline";
import figureStyles from "./figures.css?inline";
import editorStyles from "./graph-editor.css?inline";
import labStyles from "./lab.css?inline";
import { backendLine, errorBox, verdictCard } from "./messages.js";
import { navigation } from "./navigation.js";
import { Player, type Scene } from "./player.js";
import { presetPicker, settingsPanel } from "./settings.js";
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
 * The root of a lab, which holds the experiment. docs/embedding.md lists its attributes, events and methods.
 */
@customElement("unmix-lab")
export class LabElement extends LitElement {
  static override styles = [
    labStyles,
    controlStyles,
    figureStyles,
    graphStyles,
    editorStyles,
    aboutStyles,
    exportStyles,
    tableStyles,
    shareStyles,
    ...labs.map(({ styles = "" }) => styles),
    embedStyles,
  ].map(unsafeCSS);

  static override get observedAttributes(): string[] {
    // biome-ignore lint/complexity/noThisInStatic: Lit's getter has to run on this class.
    return [...super.observedAttributes, "preset", "link", ...OPTION_ATTRIBUTES];
  }

  @state() private experiment?: Experiment;
  @state() private origin: Adoption = {};
  @state() private table?: OpenTable;
  /** The file that is being read. */
  @state() private incoming?: File;
  @state() private showsSettings = false;
  @state() private showsShare = false;
  @state() private showsExport = false;
  @state() private look: Look = {};
  @state() private isRevealed = false;

  /** Where the user left each lab. */
  #bookmarks = new Map<Lab, [Experiment, Adoption]>();
  #player = new Player(() => this.requestUpdate());
  #fragment = "";
  /** As the link gave it, before the attributes. */
  #linkedLook: Look = {};
  #presence = new Presence(this, () => this.#holdIfUnseen());
  #partSheet = new CSSStyleSheet();
  #hasOpened = false;
  /** Whether it opened without running, so that the Run button must show. */
  #needsRun = false;
  #announced?: Report;
  #edits: Promise<void> = Promise.resolve();

  constructor() {
    super();
    acceptTables(this, (file) => void this.openTable(file));
  }

  /** The address that opens the current experiment. */
  get address(): string {
    return (isSite ? location.href.replace(/#.*/s, "") : homeOf(this).page) + this.#fragment;
  }

  get embedded(): boolean {
    return this.look.embed ?? false;
  }

  /** The title that it was given, or else that of the lab on show. */
  get heading(): string {
    return this.look.title || this.#lab.title;
  }

  /** The finished run's report. It has no score while an exercise hides the truth. */
  get report(): Report | undefined {
    return this.#player.isStale ? undefined : this.#scene?.report;
  }

  get #lab(): Lab {
    return labOf(this.experiment ?? (gallery[0] as Preset).experiment);
  }

  get #isConcealed(): boolean {
    return Boolean(this.look.exercise) && !this.isRevealed;
  }

  get #scene(): Scene | undefined {
    const { scene } = this.#player;
    return scene && this.#isConcealed ? concealScene(scene) : scene;
  }

  /** Whether it is a guest on someone's page, where it must work only while it is seen. */
  get #isGuest(): boolean {
    return !isSite || parent !== window || this.#hasOwnSource;
  }

  get #hasOwnSource(): boolean {
    return this.hasAttribute("preset") || this.hasAttribute("link");
  }

  /** Opens a link or its fragment. With none, it opens what the attributes name, or the first preset. */
  open(address = ""): Promise<void> {
    this.#hasOpened = true;
    return this.#edit(async () => {
      if (this.#isGuest) await this.#presence.seen();
      const { autorun } = optionsOf(this);
      const fragment = address || this.getAttribute("link");
      this.isRevealed = false;
      try {
        const linked = fragment ? await readLink(fragment) : undefined;
        const [experiment, origin] = linked
          ? [linked.experiment, { options: linked.options, rivals: linked.options.rivals ?? [] }]
          : opening(presetNamed(this.getAttribute("preset")));
        const options = { ...linked?.options, autorun: autorun ?? linked?.options.autorun };
        this.#needsRun = options.autorun === false;
        this.#linkedLook = lookOf({ ...options, embed: options.embed || (!address && this.#hasOwnSource) });
        await this.#adopt(experiment, { ...origin, options });
      } catch (error) {
        const preset = gallery[0] as Preset;
        // Unfitted, so that nobody takes the stand-in for the result they were sent.
        if (!this.experiment && !this.#hasOwnSource)
          await this.#adopt(preset.experiment, { preset, options: { autorun: false } });
        this.#fire("linkchange");
        throw error;
      }
    });
  }

  /** Opens an example by its name, with its lesson. */
  openPreset(name: string): Promise<void> {
    this.#hasOpened = true;
    return this.#edit(() => this.#adopt(...opening(presetNamed(name))));
  }

  /** Shows an experiment, and runs it unless `autorun` is off. */
  load(experiment: Experiment, { autorun = true } = {}): Promise<void> {
    this.#hasOpened = true;
    return this.#edit(() => this.#adopt(experiment, { options: { autorun }, rivals: [] }));
  }

  /** Goes on with a paused run, or starts again. */
  run(): Promise<void> {
    return this.#act(() => (this.#player.canAdvance ? this.#player.play() : this.#load(true)));
  }

  pause(): Promise<void> {
    return this.#act(() => this.#player.state === "done" || this.#player.pause());
  }

  step(): Promise<void> {
    return this.#act(() => {
      if (!this.#player.canAdvance) this.#load(false);
      this.#player.step();
    });
  }

  reset(): Promise<void> {
    return this.#act(() => this.#load(false));
  }

  /** Shows an exercise's truth, or hides it again. */
  reveal(isRevealed = true): void {
    this.isRevealed = isRevealed;
    if (isRevealed) this.#fire("reveal");
  }

  /** Fits the current method to a file. One that a link names keeps the link's choice of columns. */
  openTable(file: File): Promise<void> {
    return this.#edit(async () => {
      this.incoming = file;
      const table = await openFile(file).finally(() => (this.incoming = undefined));
      const current = this.experiment as Experiment;
      const awaited =
        current.data.kind === "csv" && current.data.hash !== this.table?.hash ? current.data : undefined;
      if (awaited?.hash === table.hash) {
        this.table = table;
        return this.#adopt(current, { options: { ...this.origin.options, autorun: true } });
      }
      await checkColumns(table);
      const changes = onTable(table, this.#lab.tables, current);
      this.table = table;
      const remark = awaited && `This file differs from “${awaited.name}”, which the link was made with.`;
      await this.#adopt({ ...current, ...changes, queries: [] }, { remark });
    });
  }

  #openLab(lab: Lab): Promise<void> {
    const [experiment, { preset, rivals }] = this.#bookmarks.get(lab) ?? opening(presetsOf(lab)[0] as Preset);
    return this.#edit(() => this.#adopt(experiment, { preset, rivals }));
  }

  /** Acts on the experiment, once there is one. */
  #act(action: () => unknown): Promise<void> {
    if (!this.#hasOpened) void this.open();
    return this.#edit(async () => void (this.experiment && action()));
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
    const look = lookOf({ ...this.#linkedLook, ...optionsOf(this) });
    const table = await tableFor(experiment.data, this.table);
    const includeTable = isNamedBy(experiment.data, table) && table.isInAddress;
    const options = { ...origin.options, ...look, rivals, includeTable };
    this.#fragment = await link(includeTable ? withFile(experiment, table) : experiment, options);
    const read = await readLink(this.#fragment);
    const filled = { ...withoutText(read.experiment), queries: experiment.queries };
    this.table = table;
    // One lab cannot draw another's scene.
    if (labOf(filled) !== this.#lab) this.#player.clear();
    [this.experiment, this.origin] = [filled, { ...origin, rivals: read.options.rivals ?? [] }];
    this.look = look;
    this.#holdIfUnseen();
    this.#bookmarks.set(this.#lab, [filled, this.origin]);
    this.#fire("linkchange");
  }

  #load(autorun: boolean): void {
    const experiment = this.experiment as Experiment;
    if (this.#lab.prompt(experiment)) this.#player.clear();
    // The page asks its questions of the session, one at a time.
    else
      this.#player.load(
        withFile({ ...experiment, queries: [] }, this.table),
        autorun,
        this.#lab.reportOptions,
      );
  }

  #desk(experiment: Experiment): Desk {
    const latest = () => this.experiment ?? experiment;
    const change: Desk["change"] = (wanted) =>
      void this.#edit(() => {
        const changes = typeof wanted === "function" ? wanted(latest()) : wanted;
        // Questions are about one set of data.
        const queries = "data" in changes || "seed" in changes ? [] : latest().queries;
        return this.#adopt({ ...latest(), queries, ...changes }, {});
      });
    return {
      experiment,
      table: this.table,
      scene: this.#scene,
      rivals: this.origin.rivals ?? [],
      change,
      useTable: (wanted) =>
        change(({ data, method }) =>
          this.table ? onTable(this.table, this.#lab.tables, { data, method: wanted ?? method }) : {},
        ),
      ask: (queries) => void this.#edit(() => this.#record({ ...latest(), queries }, this.origin)),
      race: (change) =>
        void this.#edit(() =>
          this.#record(latest(), { ...this.origin, rivals: change(this.origin.rivals ?? []) }),
        ),
    };
  }

  #holdIfUnseen(): void {
    this.#player.hold((this.#isGuest || this.embedded) && !this.#presence.isSeen);
  }

  #fire(type: string, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    super.attributeChangedCallback(name, old, value);
    if (!this.#hasOpened || old === value) return;
    if (name === "preset" || name === "link" || !this.experiment) void this.open();
    else void this.#edit(() => this.#record(this.experiment as Experiment, this.origin));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.experiment && !this.#player.scene) this.#load(this.origin.options?.autorun ?? true);
    void this.#presence.seen().then(() => (this.#hasOpened ? undefined : this.open()));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // A lab that is only being moved is back by then, and keeps its run.
    setTimeout(() => this.isConnected || this.#player.clear());
  }

  protected override firstUpdated(): void {
    this.shadowRoot?.adoptedStyleSheets.push(this.#partSheet);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("look") || changed.has("isRevealed"))
      this.#partSheet.replaceSync(partRules(this.look, this.#isConcealed, this.#needsRun));
  }

  protected override updated(): void {
    const { state, scene, error } = this.#player;
    const isNewState = this.dataset.state !== state;
    const reflected = {
      state,
      backend: scene?.status.backend.kind,
      digest: state === "done" && scene?.report?.digest,
      theme: this.look.theme,
    };
    for (const [name, value] of Object.entries(reflected)) {
      if (!value) delete this.dataset[name];
      else if (this.dataset[name] !== value) this.dataset[name] = value;
    }
    if (isNewState) this.#fire("statechange", { state, error });
    if (reflected.digest && scene?.report !== this.#announced) {
      this.#announced = scene?.report;
      this.#fire("result", this.report);
    }
  }

  protected override render(): TemplateResult {
    const [lab, player, scene, { controls, panels, exercise }] = [
      this.#lab,
      this.#player,
      this.#scene,
      this.look,
    ];
    if (!this.experiment)
      return player.error ? errorBox(player) : html`<p class="hint embed-waiting">Loading…</p>`;
    const desk = this.#desk(this.experiment);
    const openTable = (file: File) => void this.openTable(file);
    const openPreset = (preset: Preset) => void this.#edit(() => this.#adopt(...opening(preset)));
    const toggleSettings = () => (this.showsSettings = !this.showsSettings);
    const prompt = lab.prompt(this.experiment);

    return html`${titleCard(this.look)} ${this.embedded ? nothing : navigation(lab, (other) => void this.#openLab(other))}
    <div class="frame" ?data-strip=${Boolean(controls)} ?data-chosen=${Boolean(panels)}>
      <div class="side card">
        <h2 data-panel="introduction" data-name="Introduction">${lab.title}</h2>
        <p class="hint" data-panel="introduction">${lab.introduction}</p>
        ${presetPicker(presetsOf(lab), this.origin.preset, openPreset)}
        <button class="fold" aria-expanded=${this.showsSettings} @click=${toggleSettings}>Data and method</button>
        <div class="settings" ?data-open=${this.showsSettings}>${settingsPanel(lab, desk, openTable, Boolean(controls))}</div>
      </div>
      <div class="stage">
        <div class="card bar">
          ${transport(player, this, !prompt)}
          <button class="share" data-control="share" aria-haspopup="dialog" @click=${() => (this.showsShare = true)}>Share</button>
          <button data-control="export" ?disabled=${this.#isConcealed} aria-expanded=${this.showsExport} @click=${() => (this.showsExport = !this.showsExport)}>Export</button>
          ${backendLine(player)}
          ${this.showsExport && !this.#isConcealed ? html`<unmix-export .session=${player.finishedSession}></unmix-export>` : nothing}
        </div>
        ${this.incoming ? html`<p class="card" role="status">Reading “${this.incoming.name}”…</p>` : nothing}
        ${player.error ? errorBox(player, { desk, openTable }) : nothing}
        ${prompt ? html`<p class="card verdict">${prompt}</p>` : verdictCard(lab, player, scene, this.origin)}
        ${exercise ? exerciseCard(this.#isConcealed, () => this.reveal(this.#isConcealed)) : nothing}
        ${tablePanel(desk, lab.tables)}
        <unmix-about class="card" data-panel="about" data-name="How it works" .about=${lab.about}></unmix-about>
        <div class="panels">
          ${scene ? keyed(scene.isConcealed, lab.figures(scene, desk)) : nothing}
        </div>
      </div>
    </div>
    <unmix-share .open=${this.showsShare} .experiment=${this.experiment} .table=${this.table} .report=${this.report}
      .rivals=${this.origin.rivals} .look=${this.look} .heading=${lab.title} @close=${() => (this.showsShare = false)}></unmix-share>`;
  }
}

function presetNamed(name: string | null): Preset {
  const preset = name ? gallery.find((preset) => preset.name === name) : gallery[0];
  if (!preset) throw refusal("unknown-preset", `There is no example called “${name}”.`);
  return preset;
}

function opening(preset: Preset): [Experiment, Adoption] {
  return [preset.experiment, { preset, rivals: preset.rivals ?? [] }];
}
