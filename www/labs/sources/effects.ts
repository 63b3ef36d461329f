// A missing common cause: the effect by regression and by LiNGAM, and those that the mixing allows.
import { dot, ruleX, text } from "@observablehq/plot";
import { html, type TemplateResult } from "lit";
import type { Scene } from "../../desk/player.js";
import { type Rival, rivals } from "../../desk/rivals.js";
import type { Effects } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { extent } from "../../plots/plane.js";
import { number, shorten } from "../../ui/format.js";
import { compass, foundNeedles, trueNeedles } from "./mixture.js";
import { LINGAM } from "./sensors.js";
import type { Picture } from "./tasks.js";

const rounded = (value: number) => number(Number(value.toPrecision(2)));

export function effectPanels(scene: Scene<Picture>): TemplateResult {
  const { view } = scene;
  const effects = view.findings.sources?.effects;
  const needles = [...trueNeedles(view, ["e₁", "e₂", "h"]), ...foundNeedles(view, !view.trueSources)];
  const caption =
    "Dashed lines are the estimated directions. One is the effect’s own noise; each other slope could be the effect.";
  const title = effects
    ? `The effect of ${shorten(effects.cause)} on ${shorten(effects.effect)}`
    : "The effect";
  return html`
    <section class="card panel" data-panel="observed"><h3>Observed</h3>
      ${compass(view, view.points, needles, "The observed cloud and the directions of its sources.", caption)}
    </section>
    <section class="card panel double" data-panel="found"><h3>${title}</h3>
      ${rivals(scene, LINGAM, ([lingam]) => effects && estimates(view, effects, lingam))}
    </section>`;
}

function estimates(
  { trueSources }: Picture,
  { cause, regression, allowed }: Effects,
  lingam?: Rival,
): TemplateResult {
  // An edge the other way, or none, says that the cause has no effect.
  const effectIn = (edges?: { from: string; weight?: number }[]) =>
    edges ? [edges.find(({ from }) => from === cause)?.weight ?? 0] : [];
  const truth = effectIn(trueSources?.edges);
  const rows: [string, number[]][] = [
    ["Regression", [regression]],
    ["DirectLiNGAM", effectIn(lingam?.report?.edges)],
    ["LFOICA allows", [...allowed]],
  ];
  if (truth.length) rows.unshift(["The truth", truth]);
  const marks = rows.flatMap(([label, values]) => values.map((value) => ({ label, value })));
  const place = { x: "value", y: "label" };
  const fill = ({ label }: { label: string }) =>
    label === "LFOICA allows" ? "var(--forward)" : "var(--points)";
  const recipe = () => ({
    marginLeft: 92,
    marginRight: 16,
    marginBottom: 34,
    x: {
      domain: extent(Float64Array.of(0, ...marks.map(({ value }) => value))),
      label: "effect",
      labelArrow: "none" as const,
      labelAnchor: "center" as const,
      tickFormat: number,
    },
    y: { domain: rows.map(([label]) => label), label: null, tickSize: 0, grid: true },
    marks: [
      ruleX([0], { stroke: "var(--rule)" }),
      ruleX(truth, { stroke: "var(--right)", strokeDasharray: "4 3" }),
      dot(marks, { ...place, r: 6, fill }),
      text(marks, {
        ...place,
        text: ({ value }) => rounded(value),
        dy: -15,
        fill: "var(--ink)",
        stroke: "var(--paper)",
        fontWeight: 600,
      }),
    ],
  });
  const isReversed = lingam?.report?.edges?.some(({ to }) => to === cause);
  const reversal = isReversed ? " Here LiNGAM even points the arrow the other way." : "";
  return figure(recipe, {
    caption: `Regression and LiNGAM assume that no cause is hidden.${reversal} The cause’s own noise and a hidden cause look alike, so one value is left for each.`,
    description: rows
      .map(([label, values]) => `${label}: ${values.map(rounded).join(" or ") || "none"}.`)
      .join(" "),
    height: 280,
  });
}
