// Overcomplete ICA: the observed and the generated cloud, and FastICA's answer.
import { html, nothing, type TemplateResult } from "lit";
import type { Desk } from "../../desk/lab.js";
import type { Scene } from "../../desk/player.js";
import { type Rival, rivals } from "../../desk/rivals.js";
import type { Data, Method } from "../../generated/unmix.js";
import { categoryColor } from "../../plots/colors.js";
import { extent } from "../../plots/plane.js";
import { fixed } from "../../ui/format.js";
import "./compass.js";
import { degreesOf, type Needle, type Window } from "./compass.js";
import type { Picture } from "./tasks.js";

const FAST_ICA: Method[] = [{ name: "fastica" }];

export function mixturePanels(scene: Scene<Picture>, desk: Desk): TemplateResult {
  const { view } = scene;
  const onTurn = turner(scene, desk);
  const projected =
    view.points.length > 2 ? ` These are the first two of ${view.points.length} columns.` : "";
  const truth = view.trueSources ? "Numbered bands are the true directions, and dashed" : "Dashed";
  return html`
    <section class="card panel" data-panel="observed"><h3>Observed</h3>
      ${compass(view, view.points, [...trueNeedles(view), ...foundNeedles(view, !view.trueSources)], "The observed cloud and the directions of its sources.", html`${truth} lines are the estimates.${projected} ${onTurn ? html`<b>Drag a number to turn its source.</b>` : nothing}`, onTurn)}
    </section>
    ${generatedPanel(view)}
    <section class="card panel" data-panel="race"><h3>FastICA</h3>${rivals(scene, FAST_ICA, ([rival]) => squareModel(view, rival))}</section>`;
}

function generatedPanel(view: Picture): TemplateResult {
  return html`<section class="card panel" data-panel="found"><h3>Generated</h3>
    ${compass(view, view.generated, foundNeedles(view, true), "A cloud drawn from the model, with its directions.", "The learned sources, mixed along the estimated directions.")}
  </section>`;
}

export function compass(
  view: Picture,
  points: Float64Array[],
  needles: Needle[],
  description: string,
  caption: unknown,
  onTurn?: (needle: number, degrees: number) => void,
): TemplateResult {
  return html`<figure>
    <unmix-compass .window=${windowOf(view)} .points=${points} .needles=${needles} .description=${description} .onTurn=${onTurn}></unmix-compass>
    <figcaption>${caption}</figcaption>
  </figure>`;
}

export function trueNeedles({ trueSources }: Picture, labels?: string[]): Needle[] {
  return (trueSources?.mixing ?? []).map((column, at) => ({
    column,
    look: "true",
    color: categoryColor(at),
    label: labels?.[at] ?? String(at + 1),
  }));
}

export function foundNeedles(view: Picture, isLabelled: boolean): Needle[] {
  return Object.entries(view.findings.mixing ?? {}).map(([name, column], at) => ({
    column,
    look: "found",
    color: foundColor(view, at),
    label: isLabelled ? name : undefined,
  }));
}

/** That of the true source that it stands for, if the truth is known. */
export function foundColor({ trueSources }: Picture, source: number): string {
  const truth = trueSources?.mixing.length
    ? trueSources.matches.findIndex(({ found }) => found === source)
    : source;
  return truth < 0 ? "var(--muted)" : categoryColor(truth);
}

function squareModel(view: Picture, rival?: Rival): TemplateResult {
  const columns = Object.values(rival?.report?.mixing ?? {});
  const needles = columns.map((column): Needle => ({ column, look: "baseline", color: "var(--ink)" }));
  const angle = rival?.report?.score?.sources?.angle;
  const miss = angle === undefined ? "" : ` On average a true one is ${fixed(angle, 1)}° from the nearest.`;
  const caption =
    rival?.error?.message ??
    `A square model finds only ${view.points.length} directions, the solid lines.${miss}`;
  return compass(
    view,
    view.points,
    [...trueNeedles(view), ...needles],
    "The observed cloud with FastICA’s directions.",
    caption,
  );
}

/** Generated data have the same units on both axes, so there an angle on the screen is the true one. */
function windowOf({ points, centre, findings, trueSources }: Picture): Window {
  const [across, up] = [0, 1].map((axis) => {
    const [low, high] = extent(points[axis] as Float64Array);
    return 0.55 * (high - low);
  }) as [number, number];
  const both = Math.max(across, up);
  return { names: findings.variables, centre, reach: trueSources ? [both, both] : [across, up] };
}

function turner(
  { view }: Scene<Picture>,
  desk: Desk,
): ((source: number, degrees: number) => void) | undefined {
  const { data } = desk.experiment;
  const columns = view.trueSources?.mixing ?? [];
  if (data.kind !== "overcomplete" || data.sensors !== 2 || data.sources !== columns.length) return undefined;
  const shown = columns.map(([x = 1, y = 0]) => Math.round(degreesOf(x, y)));
  return (source, degrees) =>
    desk.change(({ data }) => {
      const directions = data.kind === "overcomplete" && data.directions?.length ? data.directions : shown;
      return { data: { ...data, directions: directions.with(source, degrees) } as Data };
    });
}
