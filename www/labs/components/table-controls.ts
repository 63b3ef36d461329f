import { html, nothing, type TemplateResult } from "lit";
import type { CsvData, Experiment, Intervention, InterventionKind } from "../../generated/unmix.js";
import { type Choices, select, toggles } from "../../ui/controls.js";
import { shorten } from "../../ui/format.js";
import { type Desk, type OpenTable, positionOf } from "../lab.js";
import { graphEditor, type InterventionRow, interventionList } from "./design-controls.js";
import { inOrder } from "./names.js";
import { environmentColumns, type Reading, readAs, variableColumns } from "./table-design.js";
import { type Cauca, editMethod, methodOf } from "./types.js";

export const KINDS: Choices<InterventionKind> = [
  ["perfect", "Perfect"],
  ["imperfect", "Imperfect"],
];

export function tableControls(desk: Desk): TemplateResult {
  const { latents, graph, interventions } = methodOf(desk.experiment);
  const rows = inOrder(Object.keys(interventions)).map((label) => rowOf(label, desk));
  return html`
    ${columnPickers(desk, "Variables, with one latent for each", (table, reading, latest) => readAs(table, reading, methodOf(latest)))}
    ${graphEditor(latents, graph, (change) => editMethod(desk, (latest) => ({ graph: change(latest.graph) })))}
    ${interventionList(latents, rows)}
    <p class="hint">A perfect intervention cuts its targets loose from their parents, and an imperfect one does not.
      An environment with no target counts as observational.</p>`;
}

/** Picks the open table's environment column, observational label and variables. `read` makes an experiment of those. */
export function columnPickers(
  desk: Desk,
  heading: string,
  read: (table: OpenTable, reading: Reading, latest: Experiment) => Partial<Experiment>,
): TemplateResult | typeof nothing {
  const { table, experiment } = desk;
  if (experiment.data.kind !== "csv" || !table || table.hash !== experiment.data.hash) return nothing;
  const reading = readingOf(experiment.data, table);
  if (!reading) return nothing;
  const reread = (change: (latest: Reading) => Reading) =>
    desk.change((latest) => read(table, change(readingOf(latest.data as CsvData, table) ?? reading), latest));
  const named = (positions: number[]) =>
    positions.map((position) => [position, shorten(table.columns[position]?.name ?? "")] as const);
  const labels = inOrder(table.columns[reading.column]?.labels ?? []).map((label) => [label, label] as const);
  const variables = variableColumns(table, reading.column);
  const toggle = (position: number, isOn: boolean) =>
    reread((latest) => ({
      ...latest,
      select: variables.filter((other) =>
        other === position ? isOn : (latest.select ?? variables).includes(other),
      ),
    }));
  return html`<div class="row">
      ${select("Environment column", named(environmentColumns(table)), reading.column, (column) => reread(() => ({ column })))}
      ${select("Observational label", labels, reading.observational, (observational) => reread((latest) => ({ ...latest, observational })))}
    </div>
    <div class="field"><span>${heading}</span>${toggles("Variables", named(variables), reading.select ?? variables, toggle)}</div>
    <p class="hint">${table.rows.toLocaleString("en")} rows. The table stays on this device; at most its environments’ labels go into the address.</p>`;
}

function readingOf({ environment, select }: CsvData, table: OpenTable): Reading | undefined {
  return (
    environment && {
      column: positionOf(table, environment.column),
      observational: environment.observational,
      select: select?.map((column) => positionOf(table, column)),
    }
  );
}

function rowOf(label: string, desk: Desk): InterventionRow {
  const of = ({ interventions }: Cauca) => interventions[label] ?? { targets: [] };
  const edit = (change: (latest: Intervention) => Partial<Intervention>) =>
    editMethod(desk, (latest) => ({
      interventions: { ...latest.interventions, [label]: { ...of(latest), ...change(of(latest)) } },
    }));
  const { targets, kind = "perfect" } = of(methodOf(desk.experiment));
  return {
    label,
    targets,
    retarget: (change) => edit((latest) => ({ targets: change(latest.targets) })),
    kind: select(`Kind of intervention ${label}`, KINDS, kind, (kind) => edit(() => ({ kind }))),
  };
}
