import { html, nothing, type TemplateResult } from "lit";
import { EXAMPLES } from "../../desk/examples.js";
import type { Desk } from "../../desk/lab.js";
import type { TableUse } from "../../desk/table-use.js";
import type { SourcesTask } from "../../generated/unmix.js";
import { tableChoice } from "../../tables/intake.js";
import { type Choices, select } from "../../ui/controls.js";
import { methodFor, type SourcesMethod, TASKS, taskOf, withCount } from "./tasks.js";
import { worldControls } from "./world-controls.js";

/** How many of a table's columns are chosen at first. Wider fits take seconds. */
const FIRST_COLUMNS = 5;
const PROBLEMS = Object.entries(TASKS).map(([task, { title }]) => [task as SourcesTask, title] as const);

export const tables: TableUse = {
  columns: (method) => (taskOf(method as SourcesMethod) === "common-cause" ? 2 : FIRST_COLUMNS),
  examples: [[EXAMPLES.weather, ["temp_max", "temp_min"]]],
  afresh: (method) => withCount(method as SourcesMethod, undefined),
};

export function dataControls(desk: Desk): TemplateResult {
  const { experiment, table } = desk;
  const { data } = experiment;
  const method = experiment.method as SourcesMethod;
  const task = taskOf(method);
  const isTable = data.kind === "csv";
  function open(task: SourcesTask, onTable: boolean): void {
    const chosen = methodFor(task, method.name === "lfoica-mlp", TASKS[task].count);
    if (onTable && table) desk.useTable(chosen);
    else desk.change({ data: TASKS[task].world, method: chosen });
  }
  const origins: Choices<string> = [["generated", "Generated"], ...tableChoice(desk)];
  const choose = (origin: string) => open(task, origin === "csv");
  return html`
    ${select("Problem", PROBLEMS, task, (task) => open(task, isTable), "problem")}
    ${origins.length > 1 ? select("Data", origins, isTable ? "csv" : "generated", choose, "data") : nothing}
    ${isTable ? nothing : worldControls(desk)}`;
}
