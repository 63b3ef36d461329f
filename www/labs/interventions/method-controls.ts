import { html, nothing, type TemplateResult } from "lit";
import type { Desk } from "../../desk/lab.js";
import type { Experiment, ScoreSource } from "../../generated/unmix.js";
import { type Choices, select, slider } from "../../ui/controls.js";
import { editWorld, HARDNESS } from "./data-controls.js";
import { methodOf, otherMethod, type Paper, TITLES, type Umni, type World } from "./types.js";

const SUMMARIES: Record<Umni["name"], string> = {
  umni: "Fits one model to all environments and checks it. It has no threshold to tune.",
  "umni-paper": "Searches for integer sums of score differences that add one direction at a time.",
};
const SCORES: Choices<ScoreSource> = [
  ["gaussian", "From the covariances"],
  ["learned", "Learned by a classifier"],
  ["given", "Exact, with noise added"],
];
/** Stands for a count that is left out. */
const ESTIMATED = 0;
const COUNTS: Choices<number> = Array.from({ length: 21 }, (_, count) => [
  count,
  count === ESTIMATED ? "Estimate it" : String(count),
]);
const THRESHOLDS = [0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1];
const DECIBELS = [10, 20, 25, 30, 35, 40, 50, 60, 100];
const FIRST_DECIBELS = 40;
const VARIANCE_FACTORS = [0.05, 0.1, 0.25, 0.5, 0.8, 1, 2, 4, 10];
const PARENT_FACTORS = [0, 0.25, 0.5, 0.75, 1, 1.5, 2];

function editMethod(desk: Desk, changes: Partial<Omit<Paper, "name">>): void {
  desk.change((latest) => ({ method: { ...methodOf(latest), ...changes } }));
}

/** The generator hands over its scores only if they are asked for, and then has no sensor noise. */
function withScores({ data, method }: Experiment, scores: ScoreSource): Partial<Experiment> {
  const handover =
    scores === "given" ? { scoreSnr: FIRST_DECIBELS, sensorNoise: 0 } : { scoreSnr: undefined };
  return {
    method: { ...(method as Paper), scores },
    data: data.kind === "multi-node" ? { ...data, ...handover } : data,
  };
}

export function methodControls(desk: Desk): TemplateResult {
  const method = methodOf(desk.experiment);
  const choose = (name: string) =>
    desk.change((latest) => (latest.method.name === name ? {} : { method: otherMethod(latest) }));
  const count = (latentCount: number) => editMethod(desk, { latentCount: latentCount || undefined });
  return html`${select("Method", Object.entries(TITLES), method.name, choose, "method")}
    <p class="hint">${SUMMARIES[method.name]}</p>
    <div class="row">
      ${select("It assumes", HARDNESS, method.interventions, (interventions) => editMethod(desk, { interventions }), "assumes")}
      ${select("Number of latents", COUNTS, method.latentCount ?? ESTIMATED, count, "count")}
    </div>
    ${method.name === "umni-paper" ? scoreControls(desk, method) : nothing}`;
}

function scoreControls(desk: Desk, { scores }: Paper): TemplateResult {
  const { data } = desk.experiment;
  const sources = SCORES.filter(([source]) => source !== "given" || data.kind === "multi-node");
  const decibels = data.kind === "multi-node" && scores === "given" ? data.scoreSnr : undefined;
  const blur = (scoreSnr: number) => editWorld(desk, () => ({ scoreSnr }));
  return html`${select("Scores", sources, scores, (scores) => desk.change((latest) => withScores(latest, scores)), "scores")}
    ${decibels === undefined ? nothing : slider("Their signal-to-noise ratio, in dB", DECIBELS, decibels, blur, "score-noise")}`;
}

export function advancedControls(desk: Desk): TemplateResult {
  const method = methodOf(desk.experiment);
  const world = desk.experiment.data.kind === "multi-node" ? (desk.experiment.data as World) : undefined;
  const factor = (label: string, stops: number[], key: "varianceFactor" | "parentFactor") =>
    world && slider(label, stops, world[key], (value) => editWorld(desk, () => ({ [key]: value })), key);
  return html`
    ${method.name === "umni-paper" ? slider("Rank threshold", THRESHOLDS, method.threshold, (threshold) => editMethod(desk, { threshold }), "threshold") : nothing}
    ${factor("Factor on a target’s noise variance", VARIANCE_FACTORS, "varianceFactor")}
    ${world?.interventions === "soft" ? factor("Factor on its parents’ effect", PARENT_FACTORS, "parentFactor") : nothing}`;
}
