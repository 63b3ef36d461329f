import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Edge, Knowledge } from "../../generated/unmix.js";
import { type Choices, select } from "../../ui/controls.js";
import { shorten } from "../../ui/format.js";
import { withEdge } from "../../ui/graph-paths.js";
import { inOrder } from "../../ui/names.js";
import { Part } from "../../ui/part.js";

type Known = Required<Knowledge>;
type Rule = "required" | "forbidden";

const USUAL_TIERS = 5;

/** Edits what the methods are told about the graph before they see the data. */
@customElement("unmix-knowledge")
export class KnowledgePanel extends Part {
  @property({ attribute: false }) variables: string[] = [];
  @property({ attribute: false }) knowledge!: Known;
  @property({ attribute: false }) onEdit!: (change: (latest: Known) => Knowledge) => void;

  @state() private ends: Partial<Edge> = {};

  /** With no rule, the edge is left to the data. */
  #rule(edge: Edge, rule?: Rule): void {
    this.onEdit(({ required, forbidden }) => ({
      required: withEdge(required, edge, rule === "required"),
      forbidden: withEdge(forbidden, edge, rule === "forbidden"),
    }));
  }

  #place(name: string, tier: number): void {
    this.onEdit((latest) => {
      const tiers = Array.from({ length: Math.max(latest.tiers.length, tier + 1) }, (_, at) => [
        ...(latest.tiers[at] ?? []).filter((other) => other !== name),
        ...(at === tier ? [name] : []),
      ]);
      return { tiers: tiers.slice(0, tiers.findLastIndex(({ length }) => length > 0) + 1) };
    });
  }

  protected override render(): TemplateResult {
    const { required, forbidden, tiers } = this.knowledge;
    const count = required.length + forbidden.length + tiers.flat().length;
    const rules = [
      ...required.map((edge) => this.#line(edge, "required")),
      ...forbidden.map((edge) => this.#line(edge, "forbidden")),
    ];
    return html`<details>
      <summary>What you already know${count ? ` (${count})` : ""}</summary>
      <div class="panel">
        <p class="hint">Every method in the race obeys this, whatever the data say. The names here go into the address.</p>
        ${this.#newRule()} ${rules.length ? html`<ul class="rules">${rules}</ul>` : nothing} ${this.#tiers()}
      </div>
    </details>`;
  }

  #newRule(): TemplateResult | typeof nothing {
    const variables = inOrder(this.variables);
    const from = variables.find((name) => name === this.ends.from) ?? variables[0];
    const others = variables.filter((name) => name !== from);
    const to = others.find((name) => name === this.ends.to) ?? others[0];
    if (from === undefined || to === undefined) return nothing;
    const choices = (names: string[]) => names.map((name) => [name, shorten(name)] as const);
    return html`<div class="row">
        ${select("Cause", choices(variables), from, (from) => (this.ends = { from, to }))}
        ${select("Effect", choices(others), to, (to) => (this.ends = { from, to }))}
      </div>
      <div class="row">
        <button @click=${() => this.#rule({ from, to }, "required")}>Require edge</button>
        <button @click=${() => this.#rule({ from, to }, "forbidden")}>Forbid edge</button>
      </div>`;
  }

  #line(edge: Edge, rule: Rule): TemplateResult {
    const text = `${shorten(edge.from)} → ${shorten(edge.to)} is ${rule}`;
    return html`<li>${text}<button aria-label="Forget that ${text}" @click=${() => this.#rule(edge)}>×</button></li>`;
  }

  #tiers(): TemplateResult {
    const { tiers } = this.knowledge;
    const choices: Choices<number> = [
      [-1, "Any"],
      ...Array.from(
        { length: Math.max(USUAL_TIERS, tiers.length + 1) },
        (_, at) => [at, `${at + 1}`] as const,
      ),
    ];
    const picker = (name: string) =>
      select(
        `Tier of ${name}`,
        choices,
        tiers.findIndex((tier) => tier.includes(name)),
        (tier) => this.#place(name, tier),
      );
    return html`<p class="hint">Tiers order the variables in time: nothing causes one in an earlier tier.</p>
      <div class="tiers">${inOrder([...new Set([...this.variables, ...tiers.flat()])]).map(picker)}</div>`;
  }
}
