import type { MultiNode, MultiNodeDesign } from "../generated/unmix.js";
import { connect } from "./connection.js";
import { toJson } from "./parcel.js";

/** The graph and targets that the generator has with this seed, and the targets' rank. */
export async function multiNodeDesign(settings: MultiNode, seed: number): Promise<MultiNodeDesign> {
  return (await connect())((engine) => engine.multiNodeDesign(toJson(settings), seed));
}
