// How a table's columns and labels become an experiment. Columns go by position, which keeps their names out of the link.
import { refusal } from "../../api/errors.js";
import type { ColumnSummary, Experiment } from "../../generated/unmix.js";
import type { OpenTable } from "../lab.js";
import { edgesAmong, MOST_LATENTS } from "./design-controls.js";
import { latentNames } from "./names.js";
import { type Cauca, methodOf } from "./types.js";

const ENVIRONMENT_NAME = /^(env|regime|condition|intervention|treatment|group|arm)/i;
export const OBSERVATIONAL_LABEL = /^(0|obs.*|control|ctrl|none|baseline)$/i;

export interface Reading {
  /** The position of the environment column. */
  column: number;
  /** Defaults to a guess. */
  observational?: string;
  /** The positions of the variables. Defaults to as many of the other numeric columns as can be fitted. */
  select?: number[];
}

/** The positions of the columns whose cells repeat enough to name environments, the likeliest first. */
export function environmentColumns({ columns, rows }: OpenTable): number[] {
  const likelihood = ({ name, numeric }: ColumnSummary) =>
    2 * Number(ENVIRONMENT_NAME.test(name)) + Number(!numeric);
  return [...columns.entries()]
    .filter(([, { labels }]) => labels.length > 1 && 2 * labels.length <= rows)
    .sort(([, one], [, other]) => likelihood(other) - likelihood(one))
    .map(([position]) => position);
}

export function variableColumns({ columns }: OpenTable, environment: number): number[] {
  return columns.flatMap(({ numeric }, position) => (numeric && position !== environment ? [position] : []));
}

/** Takes the likeliest column for the environments, and refuses a table that has none. */
export function firstReading(table: OpenTable): Reading {
  const [column] = environmentColumns(table);
  if (column === undefined) {
    throw refusal(
      "invalid-table",
      `No column of “${table.file.name}” can name the environments. Add one with a few labels, such as “control” and “drug”.`,
    );
  }
  return { column };
}

/** Fills in what a reading leaves open. `most` is the number of variables that can be fitted. */
export function dataOf(table: OpenTable, reading: Reading, most: number) {
  const { column, select = variableColumns(table, column).slice(0, most) } = reading;
  const labels = table.columns[column]?.labels ?? [];
  const { observational = labels.find((label) => OBSERVATIONAL_LABEL.test(label)) ?? labels[0] ?? "" } =
    reading;
  const environment = { column, observational };
  return { kind: "csv" as const, name: table.file.name, hash: table.hash, select, environment };
}

export function readTable(table: OpenTable, current: Experiment): Partial<Experiment> {
  return readAs(table, firstReading(table), methodOf(current));
}

/** One latent for each variable. What `method` already says about the design is kept where it still applies. */
export function readAs(table: OpenTable, reading: Reading, method: Cauca): Partial<Experiment> {
  const data = dataOf(table, reading, MOST_LATENTS);
  const labels = table.columns[reading.column]?.labels ?? [];
  const latents = latentNames(Math.max(data.select.length, 1));
  const known = new Map(Object.entries(method.interventions));
  const interventionIn = (label: string) => {
    const { targets = [], kind } = known.get(label) ?? {};
    return [label, { targets: targets.filter((name) => latents.includes(name)), kind }] as const;
  };
  const interventions = Object.fromEntries(
    labels.filter((label) => label !== data.environment.observational).map(interventionIn),
  );
  return {
    data,
    method: { ...method, latents, graph: edgesAmong(latents, method.graph), interventions },
  };
}

/** A guessed design would give a confident answer to the wrong question, so the fit waits for the user's. */
export function missingTargets(experiment: Experiment): string | undefined {
  const interventions = Object.values(methodOf(experiment).interventions);
  const isBlank = interventions.length > 0 && interventions.every(({ targets }) => targets.length === 0);
  return experiment.data.kind === "csv" && isBlank
    ? "Under “The world”, draw the graph of the latents and mark each environment’s targets. The fit will follow."
    : undefined;
}
