import { html, nothing, type TemplateResult } from "lit";
import type { Desk } from "../../desk/lab.js";
import type { Knowledge, Method } from "../../generated/unmix.js";
import { select, slider } from "../../ui/controls.js";
import { number } from "../../ui/format.js";
import "./knowledge.js";
import {
  findsGraph,
  knowledgeOf,
  METHODS,
  type Name,
  names,
  type Picture,
  toldOnlyOf,
  withKnowledge,
} from "./methods.js";

/** The options that the page offers, for whichever methods have them. */
const OPTIONS: Record<string, [label: string, stops: number[]]> = {
  maxParents: ["Most parents", [1, 2, 3, 4, 6, 8, 12]],
  restarts: ["Restarts of the search", [0, 2, 5, 10, 20, 50, 100]],
  maxRows: ["Most rows", [500, 1000, 2000, 5000, 10_000, 20_000]],
  iterations: ["Most iterations", [5, 10, 30, 100, 300, 1000]],
  alpha: ["Level of the tests", [0.0001, 0.001, 0.01, 0.05, 0.1, 0.2, 0.5]],
  penalty: ["Cost of an edge, in BICs", [0.1, 0.5, 1, 2, 4, 10, 30]],
  layers: ["Hidden layers", [1, 2, 3, 4]],
  width: ["Hidden units", [2, 5, 10, 16, 32, 64]],
  learningRate: ["Learning rate", [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03]],
  batch: ["Batch size", [16, 32, 64, 128, 256, 1024]],
  steps: ["Most steps", [500, 2000, 5000, 20_000, 50_000, 100_000, 300_000]],
  l1: ["Penalty on edges", [0, 0.001, 0.003, 0.01, 0.03, 0.1]],
  l2: ["Penalty on weights", [0, 0.001, 0.003, 0.01, 0.03, 0.1]],
  threshold: ["Weakest edge kept", [0.05, 0.1, 0.2, 0.3, 0.5, 1]],
};
/** These work out their one option from the data, unless it is set. */
const AUTOMATIC: Method["name"][] = ["pc", "sgs", "fci", "ges"];

export function methodControls(desk: Desk): TemplateResult {
  const { method } = desk.experiment;
  const choices = names.map((name) => [name, METHODS[name][0]] as const);
  const edit = (change: (latest: Required<Knowledge>) => Knowledge) =>
    desk.change(({ method }) => ({
      method: withKnowledge(method, { ...knowledgeOf(method), ...change(knowledgeOf(method)) }),
    }));
  const variables = (desk.scene?.view as Picture | undefined)?.variables;
  return html`${select("Method", choices, method.name as Name, (name) => promote(desk, name), "method")}
    <p class="hint">${METHODS[method.name as Name][1]}</p>
    ${findsGraph(method) ? html`<unmix-knowledge data-control="knowledge" .variables=${variables ?? []} .knowledge=${knowledgeOf(method)} .onEdit=${edit}></unmix-knowledge>` : nothing}`;
}

/** Makes a method the main one. If it was in the race, the main one takes its place there. */
export function promote(desk: Desk, name: Name): void {
  const chosen = desk.rivals.find((rival) => rival.name === name) ?? ({ name } as Method);
  const demoted = toldOnlyOf(desk.experiment.method, []);
  desk.race((rivals) => rivals.map((rival) => (rival.name === name ? demoted : rival)));
  desk.change(({ method }) => ({ method: withKnowledge(chosen, knowledgeOf(method)), queries: [] }));
}

export function advancedControls(desk: Desk): TemplateResult {
  const controls = Object.entries(desk.experiment.method).map(([key, value]) => {
    const set = (value: number | null) =>
      desk.change(({ method }) => ({ method: { ...method, [key]: value } }));
    const option = OPTIONS[key];
    if (!option) return nothing;
    const [label, round] = option;
    if (!AUTOMATIC.includes(desk.experiment.method.name)) return slider(label, round, value, set, key);
    const stops = [...new Set<number>([...round, ...(value === null ? [] : [value])])].sort((a, b) => a - b);
    return select(
      label,
      [[null, "Automatic"], ...stops.map((stop) => [stop, number(stop)] as const)],
      value,
      set,
      key,
    );
  });
  return html`${controls}`;
}
