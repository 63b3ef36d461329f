import type { Applied } from "../generated/unmix.js";
import { connect } from "./connection.js";
import { refusal } from "./errors.js";
import { type Bytes, isFile, type NewRows, packColumns, packFile } from "./parcel.js";

/** A CSV file, or columns of numbers by name. */
export type Rows = Bytes | string | Record<string, ArrayLike<number | null>>;

export type AppliedCsv = Omit<Applied, "columns"> & { csv: Blob };

/** Applies a saved `model.json` to any rows that have its columns. */
export async function applyModel(model: Bytes | string, rows: Rows): Promise<Applied> {
  const packed = await packRows(model, rows);
  return (await connect())((engine) => engine.applyModel(model, packed));
}

/** The same, with the columns as a CSV file. */
export async function applyModelToCsv(model: Bytes | string, rows: Rows): Promise<AppliedCsv> {
  const packed = await packRows(model, rows);
  return (await connect())((engine) => engine.applyModelToCsv(model, packed));
}

async function packRows(model: unknown, rows: Rows): Promise<NewRows> {
  if (!isFile(model)) throw refusal("invalid-model", "Give the model as the text or bytes of its file.");
  if (isFile(rows)) return packFile(rows);
  if (!rows || typeof rows !== "object")
    throw refusal("invalid-table", "Give a CSV file, or columns by name.");
  return { names: Object.keys(rows), columns: await packColumns(rows) };
}
