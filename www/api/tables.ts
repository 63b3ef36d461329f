import type { CsvData, TableCheck, TableSummary } from "../generated/unmix.js";
import { connect } from "./connection.js";
import { type Bytes, packFile, toJson } from "./parcel.js";

/** A CSV file's columns with their histograms, and the hash that links know it by. */
export async function describeTable(file: Bytes | string): Promise<TableSummary> {
  const contents = await packFile(file);
  return (await connect())((engine) => engine.describeTable(contents));
}

/** Runs every check on a choice of a CSV file's columns, without a method. */
export async function checkTable(
  file: Bytes | string,
  { select, environment }: Pick<CsvData, "select" | "environment"> = {},
): Promise<TableCheck> {
  const [contents, choice] = [await packFile(file), toJson({ select, environment })];
  return (await connect())((engine) => engine.checkTable(contents, choice));
}
