import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Scene } from "../../desk/player.js";
import type { Edge } from "../../generated/unmix.js";
import { CLAIMS, graphFigure, type ShownEdge } from "../../plots/graph.js";
import { isSameEdge } from "../../ui/graph-paths.js";
import { Part } from "../../ui/part.js";
import { clearestEdge, edgeDetails } from "./edge.js";
import { findsGraph, type Picture, titleOf } from "./methods.js";
import { edgesOf, foundGraph, layoutOf, mixingFigure, sourcesFigure } from "./result.js";
import { workFigures } from "./work.js";

/** The main method's result beside the truth, how it got there, and the edge that the user picks. */
@customElement("unmix-graph-findings")
export class GraphFindings extends Part {
  @property({ attribute: false }) scene!: Scene<Picture>;
  /** Makes the order flow the main method. */
  @property({ attribute: false }) onUseFlow!: () => void;

  @state() private picked?: Edge;

  get #edge(): ShownEdge | undefined {
    const { picked, scene } = this;
    const edges = scene.report ? edgesOf(scene.view) : [];
    const find = (wanted?: Edge) => wanted && edges.find((edge) => isSameEdge(edge, wanted));
    return find(picked) ?? find(clearestEdge(scene.view)) ?? edges[0];
  }

  protected override render(): TemplateResult {
    const { scene } = this;
    const { method } = scene.experiment;
    const detail = findsGraph(method) ? this.#mechanism() : this.#sources();
    // Strengths and their curves need a row to themselves.
    const isWide = !scene.view.trueGraph || scene.view.strengths.length > 0;
    const work = html`<section class="card panel ${isWide ? "across" : ""}" data-panel="training">
      <h3>${titleOf(method)} at work</h3>
      <p class="hint">${scene.view.stage}</p>
      ${guard([scene], () => workFigures(scene.view))}
    </section>`;
    return html`<div class="pairs">
      ${findsGraph(method) ? this.#found() : this.#mixing()} ${guard([scene], () => this.#truth())}
      ${scene.view.trueGraph && isWide ? [work, detail] : [detail, work]}
    </div>`;
  }

  #found(): TemplateResult {
    const { view, report, experiment } = this.scene;
    const [claim, meaning] = CLAIMS[view.claim];
    const title = `Found by ${titleOf(experiment.method)}`;
    const onEdge = report && ((edge: Edge) => (this.picked = edge));
    return html`<section class="card panel found" data-panel="found">
      <h3>${title} <span class="claim">${report ? claim : "So far"}</span></h3>
      ${foundGraph(layoutOf(this.scene), view, { title, caption: report && meaning, selectedEdge: this.#edge, onEdge })}
    </section>`;
  }

  #truth(): TemplateResult | typeof nothing {
    const { trueGraph, claim } = this.scene.view;
    if (!trueGraph) return nothing;
    const caption = ["equivalence-class", "ancestral-graph"].includes(claim)
      ? "Not every direction can be known, so the marks ask only for those that can."
      : "No method sees this.";
    const options = { title: "The true graph", hidden: trueGraph.hidden, caption };
    return html`<section class="card panel truth" data-panel="truth">
      <h3>The true graph</h3>
      ${graphFigure(layoutOf(this.scene), trueGraph.edges, options)}
    </section>`;
  }

  #mechanism(): TemplateResult {
    const { view, report, experiment } = this.scene;
    const edge = this.#edge;
    const useFlow = experiment.method.name === "order-flow" ? undefined : this.onUseFlow;
    const waiting = report
      ? "There is no edge to look at."
      : "When the method is done, pick an edge to see it here.";
    return html`<section class="card panel mechanism" data-panel="mechanisms">
      <h3>One edge’s mechanism ${edge ? html`<span class="claim">Pick any found edge</span>` : nothing}</h3>
      ${edge ? edgeDetails(view, edge, useFlow) : html`<p class="hint">${waiting}</p>`}
    </section>`;
  }

  #mixing(): TemplateResult {
    const { report } = this.scene;
    return html`<section class="card panel" data-panel="found">
      <h3>Found by FastICA <span class="claim">Sources, not a graph</span></h3>
      ${report ? mixingFigure(report) : html`<p class="hint">The mixing comes when the rotation ends.</p>`}
    </section>`;
  }

  #sources(): TemplateResult {
    const { report } = this.scene;
    return html`<section class="card panel" data-panel="sources"><h3>The two strongest sources</h3>${report ? sourcesFigure(report) : nothing}</section>`;
  }
}
