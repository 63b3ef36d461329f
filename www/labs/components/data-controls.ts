import { html, nothing, type TemplateResult } from "lit";
import { graphEditor } from "../../desk/design-controls.js";
import type { Desk } from "../../desk/lab.js";
import { tableChoice } from "../../tables/intake.js";
import { type Choices, select } from "../../ui/controls.js";
import { editMethod, methodOf } from "./types.js";
import { worldControls } from "./world-controls.js";

export function dataControls(desk: Desk): TemplateResult {
  const { experiment, table } = desk;
  const { data } = experiment;
  const sources: Choices<string> = [["world", "A generated world"], ...tableChoice(desk)];
  const { latents, graph } = methodOf(experiment);
  function choose(source: string): void {
    // A world brings its own design.
    const method = { ...methodOf(experiment), latents: [], graph: [], interventions: {} };
    if (source === "world") desk.change({ data: { kind: "world" }, method });
    else desk.useTable();
  }
  return html`
    ${data.kind !== "world" || table ? select("Data", sources, data.kind, choose, "data") : nothing}
    ${data.kind === "world" ? worldControls(desk) : nothing}
    ${data.kind === "csv" ? graphEditor(latents, graph, (change) => editMethod(desk, (latest) => ({ graph: change(latest.graph) }))) : nothing}`;
}
