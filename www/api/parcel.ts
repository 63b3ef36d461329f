import type { Experiment } from "../generated/unmix.js";
import { refusal } from "./errors.js";

export type Bytes = Uint8Array | ArrayBuffer | Blob;

/** An experiment as the engine takes it: the settings as JSON, and a table's cells beside them. */
export interface Parcel {
  json: string;
  columns: Float64Array[];
  contents?: Bytes | string;
}

/** Checks only what JSON would lose. Everything else is checked once, in Rust. */
export function pack(experiment: Experiment): Parcel {
  const data = experiment?.data;
  if (data?.kind === "table" && data.columns && typeof data.columns === "object") {
    const entries = Object.entries(data.columns);
    const columns = Object.fromEntries(entries.map(([name]) => [name, []]));
    return {
      json: toJson({ ...experiment, data: { ...data, columns } }),
      columns: entries.map(([name, values]) => toDoubles(name, values)),
    };
  }
  if (data?.kind === "csv") {
    const { text, bytes, ...settings } = data;
    const contents = text ?? bytes;
    if ((text != null && bytes != null) || (contents != null && !isContents(contents))) {
      throw refusal("invalid-experiment", "Give a CSV file as either text (a string) or bytes.");
    }
    return { json: toJson({ ...experiment, data: settings }), columns: [], contents };
  }
  return { json: toJson(experiment), columns: [] };
}

export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value ?? null) ?? "null";
  } catch (cause) {
    throw refusal("invalid-experiment", `The experiment is not plain data: ${cause}`, cause);
  }
}

function isContents(value: unknown): boolean {
  return typeof value === "string" || [Uint8Array, ArrayBuffer, Blob].some((type) => value instanceof type);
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
