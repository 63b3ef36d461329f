// The WebAssembly comes as a main module, and parts that it asks for when it first needs them.

import start, { type InitOutput } from "../generated/unmix.js";
import { refusal } from "./errors.js";
import { type Module, mainModule, modulesOf } from "./parts.js";
import { remembered } from "./remembered.js";

/** Gives a pack of modules, gzipped and then written in base64. */
export type FetchPack = (name: string) => Promise<string>;

let fetchPack: FetchPack;
let main: InitOutput;

const unpack = remembered(async (name: string): Promise<ArrayBuffer> => {
  const text = atob(await fetchPack(name));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
});

async function bytesOf({ pack, start, end }: Module): Promise<ArrayBuffer> {
  return (await unpack(pack)).slice(start, end);
}

const instantiate = remembered(async (module: Module) =>
  WebAssembly.instantiate(await bytesOf(module), {
    __wasm_split: main as unknown as WebAssembly.ModuleImports,
  }),
);

export async function loadMain(source: FetchPack): Promise<void> {
  fetchPack = source;
  main = await start({ module_or_path: await bytesOf(mainModule) }).catch((cause) => {
    const remedy = /security policy|CSP/i.test(String(cause))
      ? "The page's security policy must allow script-src 'wasm-unsafe-eval'."
      : "It needs WebAssembly with SIMD, which current browsers have unless it is turned off.";
    throw refusal("wasm-blocked", `Unmix cannot start here. ${remedy}`, cause);
  });
}

/** The main module calls this, and learns how it went through its function number `reply`. */
export async function loadPart(part: string, reply: number, context: number): Promise<void> {
  const outcomes = await Promise.allSettled(modulesOf(part).map(instantiate));
  const isLoaded = outcomes.every(({ status }) => status === "fulfilled");
  main.__indirect_function_table.get(reply)(context, isLoaded);
}
