import { html, nothing, type TemplateResult } from "lit";
import type { Desk } from "../../desk/lab.js";
import type { Data, LfoicaMlpOptions, MlpStart } from "../../generated/unmix.js";
import { type Choices, select, slider } from "../../ui/controls.js";
import { countOf, methodFor, range, type SourcesMethod, taskOf, withCount } from "./tasks.js";

const METHODS: Choices<boolean> = [
  [false, "Closed form (our default)"],
  [true, "Networks (published)"],
];
const STARTS: Choices<MlpStart> = [
  ["lfoica", "The default method’s answer"],
  ["random", "Random weights"],
];
/** What a random start needs to get anywhere, and what a good one does. */
const SCHEDULES: Record<MlpStart, LfoicaMlpOptions> = {
  random: { steps: 1200, batch: 512, learningRate: 0.05 },
  lfoica: { steps: undefined, batch: undefined, learningRate: undefined },
};

export function methodControls(desk: Desk): TemplateResult {
  const method = desk.experiment.method as SourcesMethod;
  const [task, count, isPublished] = [taskOf(method), countOf(method), method.name === "lfoica-mlp"];
  const columns = columnCount(desk.experiment.data);
  const counts = task === "subsampled" ? range(1, 8) : range(columns, Math.min(4 * columns, 24));
  const choices: Choices<number | undefined> = [
    [undefined, "Compare several"],
    ...[...new Set([...counts, count ?? (counts[0] as number)])].map(
      (value) => [value, String(value)] as const,
    ),
  ];
  const label = task === "subsampled" ? "Factor to assume" : "Sources to look for";
  function restart(start: MlpStart): void {
    const needed = start === "random" ? (count ?? (task === "subsampled" ? 2 : columns + 1)) : count;
    desk.change({ method: withCount({ ...method, ...SCHEDULES[start], start } as SourcesMethod, needed) });
  }
  return html`
    ${select("Method", METHODS, isPublished, (isPublished) => desk.change({ method: methodFor(task, isPublished, count) }), "method")}
    <p class="hint">${
      isPublished
        ? "Networks turn Gaussian noise into sources, and Adam lowers the MMD between their mixture and the data."
        : "Lowers the same MMD as the published method, through characteristic functions and without sampling."
    }</p>
    ${task === "measurement-error" ? nothing : select(label, choices, count, (count) => desk.change({ method: withCount(method, count) }), "count")}
    ${method.name === "lfoica-mlp" ? select("Start from", STARTS, method.start as MlpStart, restart, "start") : nothing}`;
}

export function advancedControls(desk: Desk): TemplateResult {
  const method = desk.experiment.method as SourcesMethod;
  function option<M extends SourcesMethod>(
    of: M,
    key: keyof M,
    label: string,
    stops: number[],
  ): TemplateResult {
    return slider(
      label,
      stops,
      of[key] as number,
      (value) => desk.change({ method: { ...of, [key]: value } }),
      String(key),
    );
  }
  if (method.name !== "lfoica-mlp") return option(method, "restarts", "Starts", [1, 2, 4, 8, 12, 16, 32]);
  return html`
    ${option(method, "width", "Hidden units", [4, 8, 16, 24, 32, 64])}
    ${option(method, "steps", "Steps", [100, 250, 500, 1200, 2500, 5000, 25_000])}
    ${option(method, "batch", "Batch size", [128, 256, 512, 1000, 2000, 4096])}
    ${option(method, "learningRate", "Learning rate", [0.001, 0.003, 0.01, 0.02, 0.05, 0.1])}`;
}

function columnCount(data: Data): number {
  if (data.kind === "overcomplete") return data.sensors ?? 2;
  return Math.max(2, (data.kind === "csv" && data.select?.length) || 2);
}
