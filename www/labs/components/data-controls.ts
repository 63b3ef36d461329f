import { html, nothing, type TemplateResult } from "lit";
import { type Choices, select } from "../../ui/controls.js";
import type { Desk } from "../lab.js";
import { tableControls } from "./table-controls.js";
import { readTable } from "./table-design.js";
import { methodOf } from "./types.js";
import { worldControls } from "./world-controls.js";

export function dataControls(desk: Desk): TemplateResult {
  const { experiment, table } = desk;
  const { data } = experiment;
  const tableName = data.kind === "csv" ? data.name : table?.file.name;
  const sources: Choices<string> = [
    ["world", "A generated world"],
    ...(tableName === undefined ? [] : [["csv", tableName] as const]),
  ];
  function choose(source: string): void {
    // A world brings its own design.
    const method = { ...methodOf(experiment), latents: [], graph: [], interventions: {} };
    if (source === "world") desk.change({ data: { kind: "world" }, method });
    else if (table) desk.change((latest) => readTable(table, latest));
  }
  return html`
    ${data.kind !== "world" || table ? select("Data", sources, data.kind, choose, "data") : nothing}
    ${data.kind === "world" ? worldControls(desk) : nothing}
    ${data.kind === "csv" ? tableControls(desk) : nothing}`;
}
