import { html, nothing, type TemplateResult } from "lit";
import type { Desk } from "../../desk/lab.js";
import type { Baseline, Encoder, Mechanisms, PublishedSize } from "../../generated/unmix.js";
import { type Choices, select, slider } from "../../ui/controls.js";
import { type Cauca, editMethod, methodOf } from "./types.js";

const ENCODERS: Record<Encoder, [title: string, summary: string]> = {
  fast: ["Fast flow (our default)", "A small stack of matrices and splines, trained by natural gradient."],
  published: [
    "Spline flow (published)",
    "Autoregressive splines with neural conditioners, trained by Adam. Its size is under Advanced.",
  ],
  linear: ["Linear (baseline)", "One matrix, which cannot undo a bend."],
};
const BASELINES: Choices<Baseline> = [
  ["none", "The graph and the environments"],
  ["graph-ignored", "No graph (baseline)"],
  ["environments-ignored", "No environments (baseline)"],
];
export const FAMILIES: Record<Mechanisms, string> = {
  auto: "Chosen by held-out rows",
  "linear-gaussian": "Linear-Gaussian",
  "location-scale": "Location-scale",
  nonparametric: "Nonparametric",
};
const EFFORTS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 10];
const RESTARTS = [1, 2, 3, 4, 6, 8, 16];
const SIZES: Record<keyof PublishedSize, [label: string, stops: number[]]> = {
  layers: ["Layers", [1, 2, 3, 4, 6, 8, 12, 24]],
  width: ["Hidden units", [4, 8, 16, 24, 32, 64, 128, 256]],
  blocks: ["Residual blocks", [0, 1, 2, 3, 4]],
  batch: ["Batch size", [32, 64, 128, 256, 512, 1024, 2048, 4096]],
  learningRate: ["Learning rate", [0.0001, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.03, 0.1]],
  steps: ["Steps", [100, 250, 500, 1000, 2000, 5000, 10_000, 19_600]],
};

function setter(desk: Desk, key: keyof Cauca): (value: unknown) => void {
  return (value) => editMethod(desk, () => ({ [key]: value }));
}

export function methodControls(desk: Desk): TemplateResult {
  const { encoder, baseline, effort, restarts } = methodOf(desk.experiment);
  const encoders = Object.entries(ENCODERS).map(([name, [title]]) => [name, title] as const);
  return html`${select("Encoder", encoders, encoder, setter(desk, "encoder"), "encoder")}
    <p class="hint">${ENCODERS[encoder][1]}</p>
    ${select("The fit uses", BASELINES, baseline, setter(desk, "baseline"), "baseline")}
    <div class="row">
      ${slider("Effort", EFFORTS, effort, setter(desk, "effort"), "effort")}
      ${slider("Restarts", RESTARTS, restarts, setter(desk, "restarts"), "restarts")}
    </div>`;
}

export function advancedControls(desk: Desk): TemplateResult {
  const { encoder, mechanisms, published } = methodOf(desk.experiment);
  const sizes = Object.entries(SIZES).map(([key, [label, stops]]) =>
    slider(
      label,
      stops,
      published[key as keyof PublishedSize] as number,
      (value) => editMethod(desk, (latest) => ({ published: { ...latest.published, [key]: value } })),
      key,
    ),
  );
  const paper =
    "The paper has 12 layers, 128 units, 3 blocks, batches of 4,096, a rate of 0.0005 and 19,600 steps, which takes hours on a CPU.";
  return html`${select("Fitted mechanisms", Object.entries(FAMILIES), mechanisms, setter(desk, "mechanisms"), "fitted-mechanisms")}
    ${encoder === "published" ? html`${sizes}<p class="field hint">${paper}</p>` : nothing}`;
}
