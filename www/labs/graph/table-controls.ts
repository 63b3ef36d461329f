// Columns go by position, which keeps their names out of the link until the user says something about one.
import { html, nothing, type TemplateResult } from "lit";
import type { CsvData, Experiment, Intervention, InterventionKind } from "../../generated/unmix.js";
import { type Choices, select, toggles } from "../../ui/controls.js";
import { shorten } from "../../ui/format.js";
import { type InterventionRow, interventionList } from "../components/design-controls.js";
import { inOrder } from "../components/names.js";
import { KINDS } from "../components/table-controls.js";
import { environmentColumns, OBSERVATIONAL_LABEL, variableColumns } from "../components/table-design.js";
import { type Desk, type OpenTable, positionOf } from "../lab.js";
import { toldOnlyOf } from "./methods.js";

type Interventions = Record<string, Intervention>;

interface Reading {
  /** The position of the environment column, or `NONE`. */
  column: number;
  observational?: string;
  select?: number[];
}

const [NONE, FIRST_COLUMNS] = [-1, 50];
/** A column such as "treatment" is more likely one of the variables. */
const ENVIRONMENT_NAME = /^(env|environment|regime|intervention)$/i;

export function readTable(
  table: OpenTable,
  { method }: Experiment,
): { changes: Partial<Experiment>; isUsable: boolean } {
  const isNamedSo = (position: number) => ENVIRONMENT_NAME.test(table.columns[position]?.name ?? "");
  const data = dataOf(table, { column: environmentColumns(table).find(isNamedSo) ?? NONE });
  return { changes: { data, method: toldOnlyOf(method, []) }, isUsable: data.select.length >= 2 };
}

function dataOf(table: OpenTable, { column, ...reading }: Reading) {
  const labels = inOrder(table.columns[column]?.labels ?? []);
  const {
    select = variableColumns(table, column).slice(0, FIRST_COLUMNS),
    observational = labels.find((label) => OBSERVATIONAL_LABEL.test(label)) ?? labels[0] ?? "",
  } = reading;
  const environment = column === NONE ? undefined : { column, observational };
  return { kind: "csv" as const, name: table.file.name, hash: table.hash, select, environment };
}

function readingOf(table: OpenTable, { environment, select }: CsvData): Reading & { select: number[] } {
  const column = environment ? positionOf(table, environment.column) : NONE;
  const positions = select?.map((one) => positionOf(table, one)) ?? variableColumns(table, column);
  return { column, observational: environment?.observational, select: positions };
}

function variablesOf(table: OpenTable, positions: number[]): string[] {
  return positions.map((position) => table.columns[position]?.name ?? "");
}

/** The experiment with these targets. Once one is marked, `order-flow` must hear of every environment. */
function withTargets(
  table: OpenTable,
  { data, method }: Experiment,
  given: Interventions,
): Partial<Experiment> {
  const { column, observational, select } = readingOf(table, data as CsvData);
  const variables = variablesOf(table, select);
  const told = toldOnlyOf(method, variables);
  const known = new Map(Object.entries(given));
  const entries = (table.columns[column]?.labels ?? [])
    .filter((label) => label !== observational)
    .map((label) => {
      const { targets = [], kind } = known.get(label) ?? {};
      return [label, { targets: targets.filter((name) => variables.includes(name)), kind }] as const;
    });
  const isMarked = told.name === "order-flow" && entries.some(([, { targets }]) => targets.length > 0);
  return { data, method: isMarked ? { ...told, interventions: Object.fromEntries(entries) } : told };
}

function targetsOf({ method }: Experiment): Interventions {
  return (method.name === "order-flow" && method.interventions) || {};
}

export function tableControls(desk: Desk): TemplateResult | undefined {
  const { table } = desk;
  const data = desk.experiment.data as CsvData;
  if (!table || table.hash !== data.hash) return undefined;
  const reading = readingOf(table, data);
  const reread = (change: (latest: typeof reading) => Reading) =>
    desk.change((latest) => {
      const data = dataOf(table, change(readingOf(table, latest.data as CsvData)));
      return withTargets(table, { ...latest, data }, targetsOf(latest));
    });
  const named = (positions: number[]): Choices<number> =>
    positions.map((position) => [position, shorten(table.columns[position]?.name ?? "")]);
  const numeric = variableColumns(table, reading.column);
  const toggle = (position: number, isOn: boolean) =>
    reread((latest) => ({
      ...latest,
      select: numeric.filter((other) => (other === position ? isOn : latest.select.includes(other))),
    }));
  const divide = (column: number) =>
    reread(({ select }) => ({ column, select: select.filter((other) => other !== column) }));
  const labels = inOrder(table.columns[reading.column]?.labels ?? []);
  return html`<div class="field"><span>Variables <b>${reading.select.length} of ${numeric.length}</b></span>
      ${toggles("Variables", named(numeric), reading.select, toggle)}
    </div>
    <div class="row">
      ${select("Environment column", [[NONE, "None"], ...named(environmentColumns(table))], reading.column, divide)}
      ${
        reading.column === NONE
          ? nothing
          : select(
              "Observational label",
              labels.map((label) => [label, label]),
              reading.observational,
              (observational) => reread((latest) => ({ ...latest, observational })),
            )
      }
    </div>
    ${
      reading.column === NONE
        ? nothing
        : targetControls(
            desk,
            table,
            labels.filter((label) => label !== reading.observational),
          )
    }
    <p class="hint">${table.rows.toLocaleString("en")} rows. The table stays on this device.</p>`;
}

function targetControls(desk: Desk, table: OpenTable, labels: string[]): TemplateResult {
  const { data, method } = desk.experiment;
  if (method.name !== "order-flow") {
    return html`<p class="hint">This method uses only the observational rows. The order flow can use the others too.</p>`;
  }
  function row(label: string): InterventionRow {
    const of = (experiment: Experiment) =>
      new Map(Object.entries(targetsOf(experiment))).get(label) ?? { targets: [] };
    const edit = (change: (latest: Intervention) => Partial<Intervention>) =>
      desk.change((latest) =>
        withTargets(table, latest, {
          ...targetsOf(latest),
          [label]: { ...of(latest), ...change(of(latest)) },
        }),
      );
    const { targets, kind = "perfect" } = of(desk.experiment);
    const setKind = (kind: InterventionKind) => edit(() => ({ kind }));
    return {
      label,
      targets,
      retarget: (change) => edit((latest) => ({ targets: change(latest.targets) })),
      kind: targets.length ? select(`Kind of intervention ${label}`, KINDS, kind, setKind) : html``,
    };
  }
  return html`${interventionList(variablesOf(table, readingOf(table, data as CsvData).select), labels.map(row))}
    <p class="hint">Until a target is marked, only the observational rows are used. After that, an environment with
      no target counts as observational. Labels and targets go into the address.</p>`;
}
