import type { Experiment, Link, LinkOptions } from "../generated/unmix.js";
import { connect } from "./connection.js";
import { pack, toJson } from "./parcel.js";

/** The fragment, from `#` on, that opens this experiment. It holds a table only with `includeTable`. */
export async function link(experiment: Experiment, options: LinkOptions = {}): Promise<string> {
  const [parcel, json] = [await pack(experiment), toJson(options)];
  return (await connect())((engine) => engine.link(parcel, json));
}

/** Reads a whole address or its fragment. Every default in the result is filled in. */
export async function readLink(address: string): Promise<Link> {
  return JSON.parse(await (await connect())((engine) => engine.readLink(String(address))));
}
