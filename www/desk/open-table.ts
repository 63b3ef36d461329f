// The table that a lab has open. The page's experiments name it by its hash, and hold none of it.
import { describeTable } from "../api/tables.js";
import type { CsvData, Data, Experiment, TableSummary } from "../generated/unmix.js";
import { type Example, examples } from "./examples.js";

/** A file that the user has opened. It stays in this tab. */
export interface OpenTable extends TableSummary {
  file: File;
  example?: Example;
  /** Whether it came in a link. The address then goes on holding it, since there is no file to ask for. */
  isInAddress?: boolean;
}

export async function openFile(file: File): Promise<OpenTable> {
  return { ...(await describeTable(file)), file, example: examples.find((one) => one.file === file) };
}

export function isNamedBy(data: Data, table?: OpenTable): table is OpenTable {
  return data.kind === "csv" && table !== undefined && data.hash === table.hash;
}

/** The table that the data hold or name, if it can be had without asking. Else the one that is open. */
export async function tableFor(data: Data, open?: OpenTable): Promise<OpenTable | undefined> {
  if (data.kind !== "csv") return open;
  const { text, name = "table" } = data as CsvData;
  if (text != null) return { ...(await openFile(new File([text], name))), isInAddress: true };
  const example = data.hash === open?.hash ? undefined : examples.find(({ file }) => file.name === name);
  const table = example && (await openFile(example.file));
  return isNamedBy(data, table) ? table : open;
}

export function withFile(experiment: Experiment, table?: OpenTable): Experiment {
  const { data } = experiment;
  if (data.kind !== "csv" || data.text != null || !isNamedBy(data, table)) return experiment;
  return { ...experiment, data: { ...data, bytes: table.file } };
}

export function withoutText(experiment: Experiment): Experiment {
  if (experiment.data.kind !== "csv") return experiment;
  const { text: _text, ...data } = experiment.data;
  return { ...experiment, data };
}
