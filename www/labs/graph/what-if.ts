import { areaY, lineY, ruleX } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { QuestionPanel } from "../../desk/question-panel.js";
import type { GraphAnswer, Query, Response } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { graphFigure } from "../../plots/graph.js";
import { extent, plane, type Range } from "../../plots/plane.js";
import { number, roundWithin, shorten } from "../../ui/format.js";
import { inOrder } from "../../ui/names.js";
import type { Picture } from "./methods.js";
import { layoutOf } from "./result.js";

const MARKER = "var(--marker)";
const MOST_PLOTS = 6;

/** Sets one variable of a fitted flow, and shows how the others respond. */
@customElement("unmix-graph-what-if")
export class GraphWhatIf extends QuestionPanel<Picture, GraphAnswer> {
  #cases = 0;

  /** Those with an edge. The panel opens on the first, so that is the one with the most effects. */
  protected get settable(): string[] {
    const { variables, mechanisms } = this.scene.view;
    const effects = (name: string) => mechanisms.filter(({ from }) => from === name).length;
    return inOrder(variables)
      .filter((name) => mechanisms.some(({ from, to }) => from === name || to === name))
      .sort((one, other) => effects(other) - effects(one));
  }

  protected rangeOf(name: string): Range {
    const { mechanisms } = this.scene.view;
    const at = mechanisms.find(({ from }) => from === name)?.at;
    if (at) return [at[0] as number, at.at(-1) as number];
    return extent(mechanisms.find(({ to }) => to === name)?.points[1] ?? new Float64Array());
  }

  async #drawCase(): Promise<void> {
    const { session, view } = this.scene;
    const columns = await session.sample({ rows: 1, seed: this.#cases++ });
    this.commit({
      observed: Object.fromEntries(view.variables.map((name, at) => [name, columns[at]?.[0] as number])),
    });
  }

  protected override render(): TemplateResult {
    const { reply, problem } = this.asker;
    const { observed } = this.draft;
    return html`<h3>Set a variable, and see the others respond</h3>
      <div class="setting">
        ${this.#graph()}
        <div class="panel">
          ${this.controls(shorten)}
          <div class="row">
            <button @click=${this.#drawCase}>${observed ? "Another case" : "Follow one case"}</button>
            ${observed ? html`<button @click=${() => this.commit({ observed: undefined })}>Drop the case</button>` : nothing}
          </div>
          ${reply ? responseFigures(reply.query, reply.answer) : nothing}
          <div class="panel" aria-live="polite">${problem || (reply && explanation(reply.query, reply.answer))}</div>
        </div>
      </div>`;
  }

  #graph(): TemplateResult {
    const [layout, { settable }, { set }] = [layoutOf(this.scene), this, this.draft];
    // Setting a variable cuts it loose from its causes.
    const edges = this.scene.view.edges.filter(({ to, kind }) => to !== set || kind !== "directed");
    return graphFigure(layout, edges, {
      title: `The found graph with ${set} set`,
      caption: "Pick a node to set. The arrows into it are cut.",
      without: [...layout.places.keys()].filter((name) => !settable.includes(name)),
      legend: false,
      weights: false,
      selectedNode: set,
      onNode: (name) => this.choose(name),
    });
  }
}

function spanOf({ values }: Response): Range {
  return [values[0] as number, values.at(-1) as number];
}

function explanation(
  { set, to, observed }: Query,
  { responses, extrapolated, ambiguous }: GraphAnswer,
): TemplateResult {
  const moved = responses.filter(({ responds }) => responds);
  function row(response: Response): TemplateResult {
    const { variable, before, after, counterfactual } = response;
    const change = (...values: (number | undefined)[]) =>
      values.map((value = 0) => number(roundWithin(value, spanOf(response)))).join(" → ");
    return html`<tr><th scope="row">${shorten(variable)}</th><td>${change(before.mean, after.mean)}</td>
      ${observed ? html`<td>${change(observed[variable], counterfactual)}</td>` : nothing}</tr>`;
  }
  const unmoved =
    moved.length < responses.length ? "The rest do not descend from it, so they stay as they are." : "";
  return html`${
    moved.length
      ? html`<p>With ${shorten(set)} set to ${number(to)}:</p>
        <table class="tally">
          <thead><tr><th scope="col">Variable</th><th scope="col">Mean</th>${observed ? html`<th scope="col">This case</th>` : nothing}</tr></thead>
          <tbody>${moved.map(row)}</tbody>
        </table>`
      : html`<p>Nothing responds: in the found graph, ${shorten(set)} causes no other variable.</p>`
  }
    <p class="hint">
      ${moved.length ? unmoved : nothing}
      ${observed ? "The case is drawn from the fitted flow, and keeps its own noise." : nothing}
      ${extrapolated ? "That value is beyond the data, so this is a guess." : nothing}
      ${ambiguous ? "An undirected edge bears on this, and the answer assumes one of its directions." : nothing}
    </p>`;
}

function responseFigures({ set }: Query, { responses }: GraphAnswer): TemplateResult | typeof nothing {
  const moved = responses.filter(({ responds }) => responds);
  if (moved.length === 0) return nothing;
  const hasCase = moved.some(({ counterfactual }) => counterfactual !== undefined);
  return html`<div class="responses">${moved.slice(0, MOST_PLOTS).map(responseFigure)}</div>
    <p class="hint"><span class="legend">
      <span style="color: ${MARKER}">━ With ${shorten(set)} set</span><span>╌ Left alone</span>
      ${hasCase ? html`<span style="color: var(--ink)">┃ Where the case would be</span>` : nothing}
    </span>${moved.length > MOST_PLOTS ? `These are ${MOST_PLOTS} of the ${moved.length} that respond.` : nothing}</p>`;
}

function responseFigure(response: Response): TemplateResult {
  const { variable, values, before, after, counterfactual } = response;
  const recipe = () => ({
    ...plane({ label: variable, domain: spanOf(response) }, { label: "", domain: [0, 1] }, [
      areaY(after.densities, { x: values, fill: MARKER, fillOpacity: 0.18 }),
      lineY(before.densities, {
        x: values,
        stroke: "var(--muted)",
        strokeDasharray: "4 3",
        curve: "monotone-x",
      }),
      lineY(after.densities, { x: values, stroke: MARKER, strokeWidth: 2, curve: "monotone-x" }),
      counterfactual === undefined ? null : ruleX([counterfactual], { stroke: "var(--ink)", strokeWidth: 2 }),
    ]),
    marginLeft: 8,
    y: { axis: null, domain: [0, 1.1 * Math.max(...before.densities, ...after.densities)] },
  });
  return figure(recipe, {
    caption: "",
    description: `The distribution of ${variable}, before and after.`,
    height: 120,
  });
}
