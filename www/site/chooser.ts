// "Which method fits my data?", as a table to read down.
import { html, type TemplateResult } from "lit";
import { EXAMPLE } from "./gallery.js";

type Advice = [have: string, method: string, preset: string, gives: string, needs: string];

const ADVICE: Record<string, Advice[]> = {
  "Your columns are the causes and effects": [
    [
      "Two columns",
      "cause-effect",
      "cause-effect",
      "Which causes which, or “undecided”",
      "No hidden common cause",
    ],
    [
      "Up to 64 columns, perhaps with curved effects or experiments",
      "order-flow",
      "order-flow",
      "A graph, and answers to what-ifs",
      "No hidden common cause, and no feedback",
    ],
    [
      "Up to 100 columns, with linear effects and spiky or skewed noise",
      "direct-lingam",
      "spiky-noise",
      "A graph with weights",
      "No hidden common cause, and noise that is not Gaussian",
    ],
    [
      "Up to 100 columns, with linear effects and any noise",
      "pc",
      "collider",
      "A graph with some edges left undirected",
      "No hidden common cause, and no paths that cancel",
    ],
  ],
  "Something is missing or blurred": [
    [
      "Up to 60 columns, and causes that nobody measured",
      "fci",
      "hidden-cause",
      "A graph that marks where a cause may be hidden",
      "Linear effects, and no paths that cancel",
    ],
    [
      "Up to 10 columns from noisy sensors",
      "lfoica-measurement-error",
      "lfoica-measurement-error",
      "The weighted graph behind the noise",
      "Linear effects, shocks that are not Gaussian, and thousands of rows",
    ],
    [
      "Up to 10 time series, recorded more slowly than they act",
      "lfoica-subsampled",
      "lfoica-subsampled",
      "The effects from one true step to the next",
      "The same, and no drift",
    ],
  ],
  "Your columns are mixtures of hidden variables": [
    [
      "As many independent sources as columns",
      "fastica",
      "independent-sources",
      "The sources and their mixing",
      "A linear mixture of sources that are not Gaussian",
    ],
    [
      "More independent sources than columns",
      "lfoica",
      "lfoica",
      "The mixing, but not the sources’ values",
      "The same, at most 10 columns, and thousands of rows",
    ],
    [
      "Experiments with known targets, and a known graph",
      "cauca",
      "cauca",
      "The hidden variables, even from a bent mixture",
      "One column for each, at most 10, and in general an experiment on each",
    ],
    [
      "Experiments with unknown targets",
      "umni",
      "umni",
      "The hidden variables, their graph and the targets",
      "A linear mixture, and as many diverse experiments as hidden variables",
    ],
  ],
};

export function chooser(): TemplateResult {
  const row = ([have, method, preset, gives, needs]: Advice) => html`<tr>
    <th scope="row">${have}</th>
    <td><a href=${EXAMPLE + preset}><code>${method}</code></a></td>
    <td data-label="You get">${gives}</td>
    <td data-label="It needs">${needs}</td>
  </tr>`;
  const group = ([title, rows]: [string, Advice[]]) =>
    html`<tbody><tr><th scope="rowgroup" colspan="4">${title}</th></tr>${rows.map(row)}</tbody>`;
  return html`<table class="chooser">
    <thead><tr>${["You have", "Try", "You get", "It needs"].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    ${Object.entries(ADVICE).map(group)}
  </table>`;
}
