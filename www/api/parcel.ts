import type { Experiment, Refit } from "../generated/unmix.js";
import { connect } from "./connection.js";
import { refusal } from "./errors.js";

export type Bytes = Uint8Array | ArrayBuffer | Blob;

/** An experiment as the engine takes it: the settings as JSON, and a table's cells beside them. */
export interface Parcel {
  json: string;
  columns: Float64Array[];
  contents?: Contents;
  /** Makes the run a repeat of the experiment's fit. */
  refit?: Refit;
  /** Makes it one run of this sweep of the experiment. */
  sweep?: { json: string; run: number };
}

/** A CSV file. A blob cannot change, so it has a key by which a worker knows it again. */
export interface Contents {
  file: Bytes | string;
  key?: number;
}

/** What a model is applied to. */
export type NewRows = Contents | { names: string[]; columns: Float64Array[] };

const blobKeys = new WeakMap<Blob, number>();
let lastKey = 0;

/** Checks only what JSON would lose. Everything else is checked once, in Rust. */
export async function pack(experiment: Experiment): Promise<Parcel> {
  const data = experiment?.data;
  if (data?.kind === "table" && data.columns && typeof data.columns === "object") {
    const columns = Object.fromEntries(Object.keys(data.columns).map((name) => [name, []]));
    const json = toJson({ ...experiment, data: { ...data, columns } });
    return { json, columns: await packColumns(data.columns) };
  }
  if (data?.kind === "csv") {
    const { text, bytes, ...settings } = data;
    if (text != null && bytes != null) throw unusableFile();
    const [file, json] = [text ?? bytes, toJson({ ...experiment, data: settings })];
    return { json, columns: [], contents: file == null ? undefined : await packFile(file) };
  }
  return { json: toJson(experiment), columns: [] };
}

/** The experiment in a form that its caller can no longer change, and whose file each worker reads only once. */
export async function packForMany(experiment: Experiment): Promise<Parcel> {
  const { json, columns, contents } = await pack(experiment);
  const file = contents?.key === undefined && contents ? new Blob([contents.file as BlobPart]) : undefined;
  return { json, columns: structuredClone(columns), contents: file ? await packFile(file) : contents };
}

export async function packColumns(columns: Record<string, ArrayLike<unknown>>): Promise<Float64Array[]> {
  const entries = Object.entries(columns);
  const rows = entries.reduce((most, [, values]) => Math.max(most, values?.length ?? 0), 0);
  await checkSize(0, rows, entries.length);
  return entries.map(([name, values]) => toDoubles(name, values));
}

export function isFile(value: unknown): value is Bytes | string {
  return typeof value === "string" || [Uint8Array, ArrayBuffer, Blob].some((type) => value instanceof type);
}

export async function packFile(file: Bytes | string): Promise<Contents> {
  if (file instanceof Blob) {
    if (!blobKeys.has(file)) blobKeys.set(file, ++lastKey);
    return { file, key: blobKeys.get(file) };
  }
  if (!isFile(file)) throw unusableFile();
  await checkSize(typeof file === "string" ? file.length : file.byteLength, 0, 0);
  return { file };
}

/** Asks first, so that a table past the limits is never copied. */
async function checkSize(bytes: number, rows: number, columns: number): Promise<void> {
  await (await connect())((engine) => engine.checkSize(bytes, rows, columns));
}

function unusableFile(): Error {
  return refusal("invalid-experiment", "Give a CSV file as either text (a string) or bytes.");
}

export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value ?? null) ?? "null";
  } catch (cause) {
    throw refusal("invalid-experiment", `The experiment is not plain data: ${cause}`, cause);
  }
}

export function toDoubles(name: string, values: ArrayLike<unknown>): Float64Array {
  if (values instanceof Float64Array) return values;
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) {
    throw refusal("invalid-table", `Column "${name}" must be an array of numbers.`);
  }
  return Float64Array.from(values, (value: unknown, row) => {
    if (typeof value === "number" || value == null) return value ?? Number.NaN;
    throw refusal("not-a-number", `Column "${name}" has a ${typeof value} at index ${row}, not a number.`);
  });
}
