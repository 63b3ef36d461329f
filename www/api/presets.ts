import components from "../../src/experiment/presets/components.json";
import graph from "../../src/experiment/presets/graph.json";
import interventions from "../../src/experiment/presets/interventions.json";
import pair from "../../src/experiment/presets/pair.json";
import sources from "../../src/experiment/presets/sources.json";
import type { Experiment, Preset } from "../generated/unmix.js";

/** The presets with their titles and lessons, in the order that the page offers them. */
export const gallery = [...pair, ...components, ...interventions, ...sources, ...graph] as Preset[];

/** Every example that the page offers, by name. */
export const presets: Record<string, Experiment> = Object.fromEntries(
  gallery.map(({ name, experiment }) => [name, structuredClone(experiment)]),
);
