import type { TableSummary } from "../generated/unmix.js";
import { connect } from "./connection.js";
import type { Bytes } from "./parcel.js";

/** A CSV file's columns, and the hash that links know it by. */
export async function describeTable(contents: Bytes | string): Promise<TableSummary> {
  return (await connect())((engine) => engine.describeTable(contents));
}
