import type { MeanEstimate } from "../generated/unmix.js";
import { connect } from "./connection.js";

/** The mean of independent values and its standard error, if there are any. */
export async function estimateMean(values: number[]): Promise<MeanEstimate | undefined> {
  return (await connect())((engine) => engine.estimateMean(Float64Array.from(values)));
}
