import { html, nothing, type TemplateResult } from "lit";
import type { CsvData, Experiment, SourcesTask } from "../../generated/unmix.js";
import { type Choices, select, toggles } from "../../ui/controls.js";
import { shorten } from "../../ui/format.js";
import { type Desk, type OpenTable, positionOf } from "../lab.js";
import { methodFor, type SourcesMethod, TASKS, taskOf, withCount } from "./tasks.js";
import { worldControls } from "./world-controls.js";

/** How many of a table's columns are chosen at first. Wider fits take seconds. */
const FIRST_COLUMNS = 5;
const PROBLEMS = Object.entries(TASKS).map(([task, { title }]) => [task as SourcesTask, title] as const);

export function readTable(
  table: OpenTable,
  current: Pick<Experiment, "method">,
): { changes: Partial<Experiment>; isUsable: boolean } {
  const method = withCount(current.method as SourcesMethod, undefined);
  const numeric = numericColumns(table);
  // Positions rather than names keep the table's header out of the link.
  const select = numeric.slice(0, taskOf(method) === "common-cause" ? 2 : FIRST_COLUMNS);
  const isUsable = numeric.length >= 2;
  const data = { kind: "csv", name: table.file.name, hash: table.hash } as const;
  return { changes: { data: isUsable ? { ...data, select } : data, method }, isUsable };
}

export function dataControls(desk: Desk): TemplateResult {
  const { experiment, table } = desk;
  const { data } = experiment;
  const method = experiment.method as SourcesMethod;
  const task = taskOf(method);
  const isTable = data.kind === "csv";
  function open(task: SourcesTask, onTable: boolean): void {
    const chosen = methodFor(task, method.name === "lfoica-mlp", TASKS[task].count);
    desk.change(
      onTable && table
        ? readTable(table, { method: chosen }).changes
        : { data: TASKS[task].world, method: chosen },
    );
  }
  const tableName = isTable ? data.name : table?.file.name;
  const origins: Choices<boolean> = [
    [false, "Generated"],
    [true, tableName ?? ""],
  ];
  return html`
    ${select("Problem", PROBLEMS, task, (task) => open(task, isTable), "problem")}
    ${tableName === undefined ? nothing : select("Data", origins, isTable, (onTable) => open(task, onTable), "data")}
    ${isTable && table && table.hash === data.hash ? columnPicker(desk, table, task) : worldControls(desk)}`;
}

function numericColumns({ columns }: OpenTable): number[] {
  return columns.flatMap(({ numeric }, position) => (numeric ? [position] : []));
}

function columnPicker(desk: Desk, table: OpenTable, task: SourcesTask): TemplateResult {
  const numeric = numericColumns(table);
  const chosenIn = ({ data }: Experiment) =>
    (data as CsvData).select?.map((column) => positionOf(table, column)) ?? numeric;
  const toggle = (position: number, isOn: boolean) =>
    desk.change((latest) => {
      const others = chosenIn(latest).filter((other) => other !== position);
      // Of a cause and an effect, a third column takes the place of the older one.
      const select = isOn ? [...others.slice(task === "common-cause" ? -1 : 0), position] : others;
      return { data: { ...(latest.data as CsvData), kind: "csv", select } };
    });
  const choices = numeric.map(
    (position) => [position, shorten(table.columns[position]?.name ?? "")] as const,
  );
  return html`<div class="field"><span>Columns</span>${toggles("Columns", choices, chosenIn(desk.experiment), toggle)}</div>
    <p class="hint">${table.rows.toLocaleString("en")} rows. The table stays on this device.</p>`;
}
