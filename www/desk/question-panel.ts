import { html, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { Query } from "../generated/unmix.js";
import type { Range } from "../plots/plane.js";
import { Asker } from "../ui/asker.js";
import { numberBox, select } from "../ui/controls.js";
import { resolution, roundWithin } from "../ui/format.js";
import { Part } from "../ui/part.js";
import type { Scene } from "./player.js";

/** A panel that puts a what-if question to a finished fit, and keeps it in the address. */
export abstract class QuestionPanel<LabView, LabAnswer> extends Part {
  @property({ attribute: false }) scene!: Scene<LabView>;
  /** The question in the address, if there is one. */
  @property({ attribute: false }) query?: Query;
  @property({ attribute: false }) onAsk!: (queries: Query[]) => void;

  /** The question on the controls. It runs ahead of `query` during a drag. */
  @state() protected draft!: Query;
  protected asker = new Asker<{ query: Query; answer: LabAnswer }>(this);

  /** The names that a question may set. */
  protected abstract get settable(): string[];
  /** The values that the slider covers. */
  protected abstract rangeOf(name: string): Range;

  protected override willUpdate(changed: PropertyValues): void {
    const { scene, query, settable } = this;
    if (changed.has("scene")) this.asker.forget();
    if (changed.has("scene") || changed.has("query")) {
      const first = scene.report?.direction?.cause ?? (settable[0] as string);
      this.draft = query && settable.includes(query.set) ? query : this.#opening(first);
    }
    if (changed.has("scene") || changed.has("draft")) {
      const { draft } = this;
      this.asker.ask(async () => ({ query: draft, answer: (await scene.session.ask(draft)) as LabAnswer }));
    }
  }

  #opening(set: string): Query {
    const range = this.rangeOf(set);
    return { set, to: roundWithin(0.35 * range[0] + 0.65 * range[1], range) };
  }

  protected choose(name: string): void {
    this.commit(this.#opening(name));
  }

  protected commit(changes: Partial<Query> = {}): void {
    this.draft = { ...this.draft, ...changes };
    this.onAsk([this.draft]);
  }

  /** What to set, and to which value. */
  protected controls(display = (name: string) => name): TemplateResult {
    const { set, to } = this.draft;
    const range = this.rangeOf(set);
    const [min, max] = range.map((end) => roundWithin(end, range));
    const choices = this.settable.map((name) => [name, display(name)] as const);
    const slide = ({ target }: Event) =>
      (this.draft = { ...this.draft, to: (target as HTMLInputElement).valueAsNumber });
    return html`<div class="row">
        ${select("Set", choices, set, (name) => this.choose(name))}
        ${numberBox("to", to, (to) => this.commit({ to }))}
      </div>
      <input type="range" aria-label="Value of ${display(set)}" min=${min} max=${max} step=${resolution(range)}
        .value=${live(String(to))} @input=${slide} @change=${() => this.commit()} />`;
  }
}
