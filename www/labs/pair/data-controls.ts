import { html, nothing, type TemplateResult } from "lit";
import { equationControls } from "../../desk/equations.js";
import type { Desk } from "../../desk/lab.js";
import type { Data, PairFamily } from "../../generated/unmix.js";
import { tableChoice } from "../../tables/intake.js";
import { type Choices, select, slider } from "../../ui/controls.js";
import "./sketch.js";

type Source = PairFamily | "moons" | "equations" | "drawn" | "csv";

const FAMILIES: Record<PairFamily, [name: string, equation: string]> = {
  "cubic-laplace": ["Cubic, Laplace noise", "y = x + x³/2 + e, with x and e Laplace."],
  "linear-laplace": ["Linear, Laplace noise", "y = x + e, with x and e Laplace."],
  "additive-gp": ["Random curve, even noise", "y = f(x) + e, with x and e Gaussian. The seed draws f."],
  "location-scale": [
    "Random curve, changing noise",
    "y = f(x) + g(x)·e, with x and e Gaussian. The seed draws f and g.",
  ],
  "sigmoid-modulation": ["Sigmoid modulation", "y = σ(ax) + x²/2 + σ(bx)·e, with x and e Laplace."],
  "linear-gaussian": ["Linear, Gaussian noise", "y = x + e, with x and e Gaussian."],
};
const ROWS = [25, 50, 100, 200, 300, 500, 800, 1000, 1500, 2000, 4000, 10_000];
const PAIR_NOISE = [0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1, 1.5, 2, 3, 5];
const MOONS_NOISE = [0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3];

export function dataControls(desk: Desk): TemplateResult {
  const { data } = desk.experiment;
  const sources: Choices<Source> = [
    ...Object.entries(FAMILIES).map(([family, [name]]) => [family as PairFamily, name] as const),
    ["moons", "Two moons"],
    ["equations", "Type equations"],
    ["drawn", "Draw your own"],
    ...tableChoice(desk),
  ];
  const source = (data.kind === "pair" ? data.family : data.kind) as Source;
  const choose = (source: Source) =>
    source === "csv" ? desk.useTable() : desk.change({ data: dataFor(source, data) });
  return html`${select("Data", sources, source, choose, "data")} ${settings(desk)}`;
}

function dataFor(source: Exclude<Source, "csv">, data: Data): Data {
  const rows = "rows" in data ? data.rows : undefined;
  if (source === "moons" || source === "equations") return { kind: source, rows };
  if (source === "drawn") return { kind: source };
  return { kind: "pair", family: source, rows };
}

function settings(desk: Desk): TemplateResult | typeof nothing {
  const { data } = desk.experiment;
  if (data.kind === "drawn") {
    const draw = (points: [number, number][]) => desk.change({ data: { kind: "drawn", points } });
    return html`<unmix-sketch data-control="sketch" data-name="Drawing pad" .points=${data.points} .onDraw=${draw}></unmix-sketch>`;
  }
  if (data.kind === "equations") return equationControls(desk, ROWS);
  if (data.kind !== "pair" && data.kind !== "moons") return nothing;
  const isMoons = data.kind === "moons";
  return html`
    <p class="hint">${isMoons ? "Two blurred half circles. Neither variable causes the other." : FAMILIES[data.family as PairFamily][1]}</p>
    <div class="row">
      ${slider("Rows", ROWS, data.rows as number, (rows) => desk.change({ data: { ...data, rows } }), "rows")}
      ${slider("Noise", isMoons ? MOONS_NOISE : PAIR_NOISE, data.noise as number, (noise) => desk.change({ data: { ...data, noise } }), "noise")}
    </div>`;
}
