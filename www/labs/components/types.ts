import type { Desk } from "../../desk/lab.js";
import type { Assessment, CaucaOptions, ComponentsView, Experiment } from "../../generated/unmix.js";

/** What this lab draws. */
export type Picture = ComponentsView & Assessment;

export type Cauca = Required<CaucaOptions> & { name: "cauca" };

/** The page holds only experiments with every default filled in. */
export function methodOf({ method }: Experiment): Cauca {
  return method as Cauca;
}

export function editMethod(desk: Desk, change: (latest: Cauca) => Partial<Cauca>): void {
  desk.change((latest) => ({ method: { ...methodOf(latest), ...change(methodOf(latest)) } }));
}
