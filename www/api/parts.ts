// The build's list of WebAssembly modules: where each lies in its pack, and which parts need it.
import modules from "../generated/modules.json";

export type Module = (typeof modules)[number];

export const mainModule = modules[0] as Module;

export function modulesOf(part: string): Module[] {
  return modules.filter(({ parts }) => (parts as string[]).includes(part));
}
