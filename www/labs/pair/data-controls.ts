import { html, nothing, type TemplateResult } from "lit";
import type { CsvData, Data, PairFamily } from "../../generated/unmix.js";
import { type Choices, select, slider } from "../../ui/controls.js";
import { equationControls } from "../../ui/equations.js";
import { type Desk, type OpenTable, positionOf } from "../lab.js";
import "./sketch.js";

type Source = PairFamily | "moons" | "equations" | "drawn" | "csv" | "table";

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

export function readTable({ file, hash, columns }: OpenTable): {
  changes: { data: Data };
  isUsable: boolean;
} {
  const numeric = columns.flatMap(({ numeric }, position) => (numeric ? [position] : []));
  // Positions rather than names keep the table's header out of the link.
  const select = numeric.length > 2 ? numeric.slice(0, 2) : undefined;
  return { changes: { data: { kind: "csv", name: file.name, hash, select } }, isUsable: numeric.length >= 2 };
}

export function dataControls(desk: Desk): TemplateResult {
  const { data } = desk.experiment;
  const tableName = data.kind === "csv" ? data.name : desk.table?.file.name;
  const sources: Choices<Source> = [
    ...Object.entries(FAMILIES).map(([family, [name]]) => [family as PairFamily, name] as const),
    ["moons", "Two moons"],
    ["equations", "Type equations"],
    ["drawn", "Draw your own"],
    ...(tableName === undefined ? [] : [["csv", tableName] as const]),
  ];
  const source = (data.kind === "pair" ? data.family : data.kind) as Source;
  return html`${select("Data", sources, source, (source) => desk.change({ data: dataFor(source, desk) }), "data")} ${settings(desk)}`;
}

function dataFor(source: Source, { experiment: { data }, table }: Desk): Data {
  const rows = "rows" in data ? data.rows : undefined;
  if (source === "moons" || source === "equations") return { kind: source, rows };
  if (source === "drawn") return { kind: source };
  if (source === "csv" || source === "table") return table ? readTable(table).changes.data : data;
  return { kind: "pair", family: source, rows };
}

function settings(desk: Desk): TemplateResult | typeof nothing {
  const { data } = desk.experiment;
  if (data.kind === "drawn") {
    const draw = (points: [number, number][]) => desk.change({ data: { kind: "drawn", points } });
    return html`<unmix-sketch data-control="sketch" data-name="Drawing pad" .points=${data.points} .onDraw=${draw}></unmix-sketch>`;
  }
  if (data.kind === "equations") return equationControls(desk, ROWS);
  if (data.kind === "csv")
    return desk.table && desk.table.hash === data.hash ? columnPickers(desk, data, desk.table) : nothing;
  if (data.kind !== "pair" && data.kind !== "moons") return nothing;
  const isMoons = data.kind === "moons";
  return html`
    <p class="hint">${isMoons ? "Two blurred half circles. Neither variable causes the other." : FAMILIES[data.family as PairFamily][1]}</p>
    <div class="row">
      ${slider("Rows", ROWS, data.rows as number, (rows) => desk.change({ data: { ...data, rows } }), "rows")}
      ${slider("Noise", isMoons ? MOONS_NOISE : PAIR_NOISE, data.noise as number, (noise) => desk.change({ data: { ...data, noise } }), "noise")}
    </div>`;
}

function columnPickers(desk: Desk, data: CsvData, table: OpenTable): TemplateResult {
  const { columns, rows } = table;
  const choices = columns.flatMap(({ name, numeric }, position) =>
    numeric ? [[position, name] as const] : [],
  );
  const [first = 0, second = 1] =
    data.select?.map((column) => positionOf(table, column)) ?? choices.map(([position]) => position);
  const choose = (select: number[]) => desk.change({ data: { ...data, kind: "csv", select } });
  // Picking the column that the other box has swaps the two.
  return html`<div class="row">
      ${select("First column", choices, first, (column) => choose([column, column === second ? first : second]))}
      ${select("Second column", choices, second, (column) => choose([column === first ? second : first, column]))}
    </div>
    <p class="hint">${rows.toLocaleString("en")} rows. The table stays on this device.</p>`;
}
