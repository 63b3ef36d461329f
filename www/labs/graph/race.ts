// Other methods on the same data, beside the main one.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import type { Desk } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import { type Rival, rivals } from "../../desk/rivals.js";
import type { Method, Report } from "../../generated/unmix.js";
import { CLAIMS, type GraphLayout, graphLegend } from "../../plots/graph.js";
import { toggles } from "../../ui/controls.js";
import { fixed } from "../../ui/format.js";
import {
  findsGraph,
  isGraphMethod,
  knowledgeOf,
  METHODS,
  type Name,
  names,
  type Picture,
  titleOf,
  withKnowledge,
} from "./methods.js";
import { edgesOf, foundGraph, layoutOf, mixingFigure } from "./result.js";
import { workFigures } from "./work.js";

type Runner = Rival<Picture>;

export function race(scene: Scene<Picture>, desk: Desk): TemplateResult {
  const { method } = scene.experiment;
  const entrants = desk.rivals
    .filter((rival) => isGraphMethod(rival) && rival.name !== method.name)
    .map((rival) => withKnowledge(rival, knowledgeOf(method)));
  const choices = names
    .filter((name) => name !== method.name)
    .map((name) => [name, METHODS[name][0]] as const);
  const enter = (name: Name, isOn: boolean) =>
    desk.race((latest) => [
      ...latest.filter((rival) => rival.name !== name),
      ...(isOn ? [{ name } as Method] : []),
    ]);
  const main: Runner = { ...scene, method, milliseconds: scene.session.milliseconds };
  const layout = layoutOf(scene);
  const draw = (runners: Runner[]) =>
    html`${standings([main, ...runners], scene.view)}
      ${graphLegend(runners.flatMap(({ view }) => (view ? edgesOf(view) : [])))}
      <div class="runners" ?data-large=${layout.hasDots}>
        ${repeat(
          runners,
          ({ method }) => JSON.stringify(method),
          (runner) => guard([runner, layout], () => card(runner, layout)),
        )}
      </div>`;
  return html`<section class="card panel race" data-panel="race">
    <h3>Race other methods on the same data</h3>
    ${toggles(
      "Rivals",
      choices,
      entrants.map(({ name }) => name as Name),
      enter,
    )}
    ${rivals<Picture>(scene, entrants, draw)}
  </section>`;
}

function standings(runners: Runner[], { trueGraph }: Picture): TemplateResult {
  const headings = trueGraph ? ["SHD", "Empty graph’s SHD", "Precision", "Recall"] : ["Edges"];
  function row(runner: Runner): TemplateResult {
    const { method, report, status, milliseconds } = runner;
    const isGraph = report?.claim !== undefined && report.claim !== "undecided";
    const score = isGraph ? report.score?.graph : undefined;
    const edges = isGraph ? report.edges?.length : undefined;
    const cells = score
      ? [score.shd, score.emptyShd, edges ? fixed(score.precision, 2) : undefined, fixed(score.recall, 2)]
      : [edges];
    return html`<tr>
      <th scope="row">${titleOf(method)} <span class="hint">${outcome(runner)}</span></th>
      ${headings.map((_, at) => html`<td>${cells[at] ?? "–"}</td>`)}
      <td>${status ? duration(milliseconds) : "–"}</td>
    </tr>`;
  }
  return html`<table class="tally standings">
      <thead><tr><th scope="col">Method, and its claim</th>${[...headings, "Time"].map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${runners.map(row)}</tbody>
    </table>
    <p class="hint">${
      trueGraph
        ? "SHD counts the edges that are not right, so 0 is perfect. Each method is held against the best answer of its own kind."
        : "The truth is not known. An edge that very different methods agree on is the safer bet."
    }</p>`;
}

function outcome({ report, error, status }: Runner): string {
  if (error) return "Refused";
  if (report) return report.claim ? CLAIMS[report.claim][0] : "Sources, not a graph";
  return status?.step ? `Running, ${Math.floor((100 * status.step) / status.total)}%` : "Waiting";
}

function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${fixed(milliseconds / 1000, 1)} s`;
}

function card(runner: Runner, layout: GraphLayout): TemplateResult {
  const { method, view, report, error } = runner;
  const title = titleOf(method);
  const picture = findsGraph(method)
    ? view && foundGraph(layout, view, { title: `Found by ${title}`, legend: false, weights: false })
    : report && mixingFigure(report);
  return html`<article class="runner">
    <h4>${title} <span class="claim">${outcome(runner)}</span></h4>
    ${error ? nothing : picture}
    ${view ? html`<details class="hint"><summary>Watch ${title} work</summary>${workFigures(view)}</details>` : nothing}
    ${report ? warnings(report) : html`<p class="hint">${error?.message ?? view?.stage}</p>`}
  </article>`;
}

/** Folded, since a method whose assumptions fail has more to say than its card can hold. */
function warnings({ notices }: Report): TemplateResult | typeof nothing {
  if (notices.length === 0) return nothing;
  return html`<details class="hint">
    <summary>${notices.length === 1 ? "1 warning" : `${notices.length} warnings`}</summary>
    ${notices.map(({ message }) => html`<p>${message}</p>`)}
  </details>`;
}
