// How a table's columns and labels become an experiment. Columns go by position, which keeps their names out of the link.

import { refusal } from "../api/errors.js";
import { checkTable } from "../api/tables.js";
import { isNamedBy, type OpenTable } from "../desk/open-table.js";
import type { TableUse } from "../desk/table-use.js";
import type {
  ColumnRef,
  ColumnSummary,
  CsvData,
  Experiment,
  Intervention,
  Method,
} from "../generated/unmix.js";
import { inOrder } from "../ui/names.js";

export interface Reading {
  select: number[];
  environment?: { column: number; observational: string };
}

/** Where a lab can do without environments, a column such as "treatment" is more likely a variable. */
const SURE_NAME = /^(env|environment|regime|intervention)$/i;
const LIKELY_NAME = /^(env|regime|condition|intervention|treatment|group|arm)/i;
const OBSERVATIONAL_LABEL = /^(0|0\.0*|obs.*|control|ctrl|none|baseline|untreated)$/i;

/** The positions of the columns whose cells repeat enough to name environments, the likeliest first. */
export function environmentColumns({ columns, rows }: OpenTable): number[] {
  const likelihood = ({ name, numeric }: ColumnSummary) =>
    2 * Number(LIKELY_NAME.test(name)) + Number(!numeric);
  const isOffered = ({ labels, blankLabels }: ColumnSummary) =>
    labels.length > 0 && labels.length + blankLabels.length > 1 && 2 * labels.length <= rows;
  return [...columns.entries()]
    .filter(([, column]) => isOffered(column))
    .sort(([, one], [, other]) => likelihood(other) - likelihood(one))
    .map(([position]) => position);
}

/** With a guess at the observational label. */
export function environmentIn({ columns }: OpenTable, column: number): Required<Reading>["environment"] {
  const labels = inOrder(columns[column]?.labels ?? []);
  return {
    column,
    observational: labels.find((label) => OBSERVATIONAL_LABEL.test(label)) ?? labels[0] ?? "",
  };
}

export function readingOf(table: OpenTable, { select, environment }: CsvData): Reading {
  const positionOf = (column: ColumnRef) =>
    typeof column === "number" ? column : table.columns.findIndex(({ name }) => name === column);
  const column = environment && positionOf(environment.column);
  const positions = select?.map(positionOf) ?? [...table.columns.keys()];
  return {
    select: positions.filter((position) => position !== column && table.columns[position]?.numeric),
    environment: environment && { ...environment, column: column as number },
  };
}

/** Refuses a table that no method could take, so that it does not displace what is on show. */
export async function checkColumns({ columns, file }: OpenTable): Promise<void> {
  if (columns.filter(({ numeric }) => numeric).length >= 2) return;
  for (const { code, message } of (await checkTable(file)).problems) throw refusal(code, message);
}

function firstReading(table: OpenTable, use: TableUse, method: Method): Reading {
  const { columns, file, example } = table;
  const isWanted = (position: number) =>
    use.needsEnvironments || SURE_NAME.test(columns[position]?.name ?? "");
  const column = environmentColumns(table).find(isWanted);
  if (use.needsEnvironments && column === undefined) {
    const remedy = "Add one with a few labels, such as “control” and “drug”.";
    throw refusal("invalid-table", `No column of “${file.name}” can name the environments. ${remedy}`);
  }
  const environment = column === undefined ? undefined : environmentIn(table, column);
  const suggested = use.examples?.find(([one]) => one === example)?.[1];
  const numeric = readingOf(table, { select: suggested, environment }).select;
  const telling = numeric.filter(
    (position) => !["constant", "counter"].includes(columns[position]?.kind ?? ""),
  );
  return { select: (telling.length < 2 ? numeric : telling).slice(0, use.columns(method)), environment };
}

type Setup = Pick<Experiment, "data" | "method">;

/** The method on this table. Data that name it already keep as many of their columns as suit the method. */
export function onTable(table: OpenTable, use: TableUse, { data, method }: Setup): Setup {
  const fresh = use.afresh?.(method) ?? method;
  const { select, environment } = isNamedBy(data, table)
    ? readingOf(table, data as CsvData)
    : firstReading(table, use, fresh);
  return readAs(table, use, { select: select.slice(0, use.columns(fresh)), environment }, fresh);
}

/** The method keeps those of the given targets that still apply. */
export function readAs(
  table: OpenTable,
  use: TableUse,
  reading: Reading,
  method: Method,
  given = interventionsOf(method),
): Setup {
  const variables = variablesOf(table, reading);
  const offered = use.targets?.(method, variables) ?? [];
  const entries = intervenedLabels(table, reading).map((label) => {
    const { targets = [], kind } = given.get(label) ?? {};
    return [label, { targets: targets.filter((name) => offered.includes(name)), kind }] as const;
  });
  return {
    data: { kind: "csv", name: table.file.name, hash: table.hash, ...reading },
    method: use.adapt?.(method, variables, Object.fromEntries(entries)) ?? method,
  };
}

export function variablesOf({ columns }: OpenTable, { select }: Reading): string[] {
  return select.map((position) => columns[position]?.name ?? "");
}

export function intervenedLabels({ columns }: OpenTable, { environment }: Reading): string[] {
  const labels = environment ? (columns[environment.column]?.labels ?? []) : [];
  return labels.filter((label) => label !== environment?.observational);
}

/** A map, in which a label such as "constructor" finds nothing that is not there. */
export function interventionsOf(method: Method): Map<string, Intervention> {
  const told = "interventions" in method && typeof method.interventions === "object" && method.interventions;
  return new Map(Object.entries(told || {}));
}
