import { html, LitElement, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { readLink } from "../api/links.js";
import { concealScene } from "../desk/conceal.js";
import type { Scene } from "../desk/player.js";
import { prefetch } from "../embed/delivery.js";
import { homeOf, isSite } from "../embed/home.js";
import { type Look, lookOf, OPTION_ATTRIBUTES, optionsOf, shows } from "../embed/look.js";
import { partRules, unfoldSettings } from "../embed/parts.js";
import { Presence } from "../embed/presence.js";
import type { Experiment, Report } from "../generated/unmix.js";
import { acceptTables } from "../tables/intake.js";
import { type Fold, frame } from "./frame.js";
import { errorBox } from "./messages.js";
import { styles } from "./styles.js";
import { opening, presetNamed, Workbench } from "./workbench.js";

/** The root of a lab, as a page sees it. docs/embedding.md lists its attributes, events and methods. */
@customElement("unmix-lab")
export class LabElement extends LitElement {
  static override styles = styles;

  static override get observedAttributes(): string[] {
    // biome-ignore lint/complexity/noThisInStatic: Lit's getter has to run on this class.
    return [...super.observedAttributes, "preset", "link", ...OPTION_ATTRIBUTES];
  }

  @state() private isOpen: Partial<Record<Fold, boolean>> = {};
  @state() private isRevealed = false;

  #bench = new Workbench({
    wantedLook: () => lookOf({ ...this.#linkedLook, ...optionsOf(this) }),
    onChange: () => this.requestUpdate(),
    onLink: () => {
      this.#holdIfUnseen();
      this.#fire("linkchange");
    },
  });
  #player = this.#bench.player;
  /** As the link gave it, before the attributes. */
  #linkedLook: Look = {};
  #presence = new Presence(this, () => this.#holdIfUnseen());
  #partSheet = new CSSStyleSheet();
  #partRules = "";
  #hasOpened = false;
  /** Whether it opened without running, so that the Run button must show. */
  #needsRun = false;
  #announced?: Report;

  constructor() {
    super();
    acceptTables(this, (file) => void this.openTable(file));
  }

  /** The address that opens the current experiment. */
  get address(): string {
    return (isSite ? location.href.replace(/#.*/s, "") : homeOf(this).page) + this.#bench.fragment;
  }

  get embedded(): boolean {
    return this.#bench.look.embed ?? false;
  }

  /** The title that it was given, or else that of the lab on show. */
  get heading(): string {
    return this.#bench.look.title || this.#bench.lab.title;
  }

  /** The finished run's report. It has no score while an exercise hides the truth. */
  get report(): Report | undefined {
    return this.#player.isStale ? undefined : this.#scene?.report;
  }

  get #isConcealed(): boolean {
    return Boolean(this.#bench.look.exercise) && !this.isRevealed;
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
    return this.#show(async () => {
      if (this.#isGuest) await this.#presence.seen();
      try {
        await this.#follow(address);
      } catch (error) {
        // Unfitted, so that nobody takes the stand-in for the result they were sent.
        const [experiment, { preset }] = opening(presetNamed());
        if (this.#bench.experiment || this.#hasOwnSource) this.#fire("linkchange");
        else await this.#bench.adopt(experiment, { preset, options: { autorun: false } });
        throw error;
      }
    });
  }

  /** Opens an example by its name, with its lesson. */
  openPreset(name: string): Promise<void> {
    return this.#show(() => this.#bench.adopt(...opening(presetNamed(name))));
  }

  /** Shows an experiment, and runs it unless `autorun` is off. */
  load(experiment: Experiment, { autorun = true } = {}): Promise<void> {
    return this.#show(() => this.#bench.adopt(experiment, { options: { autorun }, rivals: [] }));
  }

  /** Fits the current method to a file. */
  openTable(file: File): Promise<void> {
    if (!this.#hasOpened) void this.open();
    return this.#bench.openTable(file);
  }

  /** Goes on with a paused run, or starts again. */
  run(): Promise<void> {
    return this.#act(() => (this.#player.canAdvance ? this.#player.play() : this.#bench.load(true)));
  }

  pause(): Promise<void> {
    return this.#act(() => ["running", "paused"].includes(this.#player.state) && this.#player.pause());
  }

  step(): Promise<void> {
    return this.#act(() => {
      if (!this.#player.canAdvance) this.#bench.load(false);
      this.#player.step();
    });
  }

  reset(): Promise<void> {
    return this.#act(() => this.#bench.load(false));
  }

  /** Shows an exercise's truth, or hides it again. */
  reveal(isRevealed = true): void {
    this.isRevealed = isRevealed;
    if (isRevealed) this.#fire("reveal");
  }

  async #follow(address: string): Promise<void> {
    const fragment = address || this.getAttribute("link");
    const linked = fragment ? await readLink(fragment) : undefined;
    const [experiment, origin] = linked
      ? [linked.experiment, { rivals: linked.options.rivals ?? [] }]
      : opening(presetNamed(this.getAttribute("preset")));
    const options = { ...linked?.options, autorun: optionsOf(this).autorun ?? linked?.options.autorun };
    this.#needsRun = options.autorun === false;
    this.#linkedLook = lookOf({ ...options, embed: options.embed || (!address && this.#hasOwnSource) });
    await this.#bench.adopt(experiment, { ...origin, options });
  }

  /** Brings in another experiment, which is a new exercise too. */
  #show(adopt: () => Promise<void>): Promise<void> {
    this.#hasOpened = true;
    return this.#bench.edit(() => {
      this.isRevealed = false;
      return adopt();
    });
  }

  /** Acts on the experiment, once there is one. */
  #act(action: (experiment: Experiment) => unknown): Promise<void> {
    if (!this.#hasOpened) void this.open();
    return this.#bench.edit(() => this.#bench.experiment && action(this.#bench.experiment));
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
    if (name === "preset" || name === "link" || !this.#bench.experiment) void this.open();
    else void this.#act((experiment) => this.#bench.record(experiment, this.#bench.origin));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { experiment, origin } = this.#bench;
    if (experiment && !this.#player.scene) this.#bench.load(origin.options?.autorun ?? true);
    void this.#presence.seen().then(() => (this.#hasOpened ? undefined : this.open()));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // A lab that is only being moved is back by then, and keeps its run.
    setTimeout(() => void this.#bench.edit(() => this.isConnected || this.#player.clear()));
  }

  protected override firstUpdated(): void {
    this.shadowRoot?.adoptedStyleSheets.push(this.#partSheet);
  }

  protected override willUpdate(): void {
    const rules = partRules(this.#bench.look, this.#isConcealed, this.#needsRun);
    if (rules !== this.#partRules) this.#partSheet.replaceSync(rules);
    this.#partRules = rules;
  }

  protected override updated(): void {
    const { experiment, look, lab } = this.#bench;
    if (look.controls) unfoldSettings(this.renderRoot);
    // So that opening a table makes no request at all, and works once the network is gone.
    if (experiment && shows(look.controls, "table")) void prefetch("tables");
    if (experiment && lab.baselines) void prefetch(lab.baselines);
    const { state, scene, error } = this.#player;
    const isNewState = this.dataset.state !== state;
    const reflected = {
      state,
      backend: scene?.status.backend.kind,
      digest: state === "done" && scene?.report?.digest,
      theme: look.theme,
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
    const [bench, player] = [this.#bench, this.#player];
    if (!bench.experiment)
      return player.error ? errorBox(player) : html`<p class="hint embed-waiting">Loading…</p>`;
    return frame({
      element: this,
      bench,
      desk: bench.desk(bench.experiment, this.#scene),
      isConcealed: this.#isConcealed,
      isOpen: this.isOpen,
      toggle: (fold) => (this.isOpen = { ...this.isOpen, [fold]: !this.isOpen[fold] }),
    });
  }
}
