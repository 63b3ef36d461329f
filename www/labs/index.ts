import { gallery } from "../api/presets.js";
import type { Lab } from "../desk/lab.js";
import type { Experiment, Preset } from "../generated/unmix.js";
import { componentsLab } from "./components/index.js";
import { graphLab } from "./graph/index.js";
import { interventionsLab } from "./interventions/index.js";
import { pairLab } from "./pair/index.js";
import { sourcesLab } from "./sources/index.js";

/** In the order of the page's navigation. */
export const labs: Lab[] = [pairLab, componentsLab, interventionsLab, sourcesLab, graphLab];

/** The lab that offers an experiment's method. */
export function labOf({ method }: Experiment): Lab {
  return labs.find(({ methods }) => methods.includes(method.name)) ?? pairLab;
}

/** A lab's presets, with its opening one first. */
export function presetsOf(lab: Lab): Preset[] {
  return gallery.filter(({ experiment }) => lab.methods.includes(experiment.method.name));
}
