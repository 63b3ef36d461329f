import { html, type TemplateResult } from "lit";
import { equationControls } from "../../desk/equations.js";
import type { Desk } from "../../desk/lab.js";
import type { Data } from "../../generated/unmix.js";
import { tableChoice } from "../../tables/intake.js";
import { type Choices, select } from "../../ui/controls.js";
import { type Picture, toldOnlyOf } from "./methods.js";
import { drawnCopy, isDrawn, ROWS, worldControls } from "./world-controls.js";

const EQUATIONS = `x = laplace(0, 0.5)
y = x + 0.5*x^3 + laplace(0, 0.5)
z = 2*tanh(y) + normal(0, 0.5)
w = x*z + normal(0, 0.5)`;

export function dataControls(desk: Desk): TemplateResult {
  const { experiment } = desk;
  const { data } = experiment;
  const source = data.kind === "graph" ? (isDrawn(data) ? "drawn-graph" : "random-graph") : data.kind;
  const offered: Choices<string> = [
    ["random-graph", "A random graph"],
    ["drawn-graph", "Draw a graph"],
    ["equations", "Type equations"],
    ...tableChoice(desk),
  ];
  const sources = offered.some(([value]) => value === source)
    ? offered
    : [...offered, [source, "From the link"] as const];
  function choose(source: string): void {
    if (source !== "csv")
      desk.change(({ method }) => ({ data: dataFor(source, desk), method: toldOnlyOf(method, []) }));
    else desk.useTable();
  }
  return html`${select("Data", sources, source, choose, "data")} ${settings(desk)}`;
}

function dataFor(source: string, { experiment: { data }, scene }: Desk): Data {
  if (source === "equations") return { kind: source, text: EQUATIONS };
  const { mechanisms = "gp", noise, rows } = data.kind === "graph" ? data : {};
  const graph = source === "drawn-graph" ? drawnCopy(scene?.view as Picture | undefined) : {};
  return { kind: "graph", mechanisms, noise, rows, ...graph };
}

function settings(desk: Desk): TemplateResult | undefined {
  const { kind } = desk.experiment.data;
  if (kind === "graph") return worldControls(desk);
  return kind === "equations" ? equationControls(desk, ROWS) : undefined;
}
