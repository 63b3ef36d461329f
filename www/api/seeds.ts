import { connect } from "./connection.js";

/** A seed from the system's source of randomness. */
export async function freshSeed(): Promise<number> {
  return (await connect())((engine) => engine.freshSeed());
}
