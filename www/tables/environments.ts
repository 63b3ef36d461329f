// The controls for a table's environment column, its observational label and each other label's targets.
import { html, nothing, type TemplateResult } from "lit";
import { type InterventionRow, interventionList } from "../desk/design-controls.js";
import type { Intervention, InterventionKind } from "../generated/unmix.js";
import { type Choices, select } from "../ui/controls.js";
import { shorten } from "../ui/format.js";
import { inOrder } from "../ui/names.js";
import type { Sheet } from "./panel.js";
import {
  environmentColumns,
  environmentIn,
  intervenedLabels,
  interventionsOf,
  variablesOf,
} from "./reading.js";

const NONE = -1;
const OBSERVATIONAL_ONLY = "This method uses only the observational rows.";
const KINDS: Choices<InterventionKind> = [
  ["perfect", "Perfect"],
  ["imperfect", "Imperfect"],
];

export function environmentControls(sheet: Sheet): TemplateResult | typeof nothing {
  const { table, use, reading, method, reread } = sheet;
  const { environment } = reading;
  const offered = new Set([...environmentColumns(table), ...(environment ? [environment.column] : [])]);
  if (offered.size === 0) return nothing;
  const columns: Choices<number> = [
    ...(use.needsEnvironments && environment ? [] : [[NONE, "None"] as const]),
    ...[...offered].map((position) => [position, shorten(table.columns[position]?.name ?? "")] as const),
  ];
  const divide = (column: number) =>
    reread(({ select }) => ({
      select: select.filter((other) => other !== column),
      environment: column === NONE ? undefined : environmentIn(table, column),
    }));
  const advice = environment && (use.advice?.(method) ?? OBSERVATIONAL_ONLY);
  return html`<div class="row">
      ${select("Environment column", columns, environment?.column ?? NONE, divide)} ${labelPicker(sheet)}
    </div>
    ${targetList(sheet)} ${advice ? html`<p class="hint">${advice}</p>` : nothing}`;
}

function labelPicker({ table, reading: { environment }, reread }: Sheet): TemplateResult | typeof nothing {
  const column = environment && table.columns[environment.column];
  if (!column) return nothing;
  const labels = [...inOrder(column.labels), ...column.blankLabels];
  const choices = labels.map((label) => [label, shorten(label) || "(blank)"] as const);
  return select("Observational label", choices, environment.observational, (observational) =>
    reread((latest) => ({ ...latest, environment: { ...environment, observational } })),
  );
}

function targetList({ table, use, reading, method, retarget }: Sheet): TemplateResult | typeof nothing {
  const offered = reading.environment && use.targets?.(method, variablesOf(table, reading));
  if (!offered) return nothing;
  const told = interventionsOf(method);
  function row(label: string): InterventionRow {
    const { targets, kind = "perfect" }: Intervention = told.get(label) ?? { targets: [] };
    const setKind = (kind: InterventionKind) => retarget(label, (latest) => ({ ...latest, kind }));
    return {
      label,
      targets,
      retarget: (change) => retarget(label, (latest) => ({ ...latest, targets: change(latest.targets) })),
      kind: targets.length ? select(`Kind of intervention ${label}`, KINDS, kind, setKind) : html``,
    };
  }
  return interventionList(offered, inOrder(intervenedLabels(table, reading)).map(row));
}
