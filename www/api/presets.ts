import list from "../../src/experiment/presets.json";
import type { Experiment, Preset } from "../generated/unmix.js";

/** The presets with their titles and lessons, in the order that the page offers them. */
export const gallery = list as Preset[];

/** Every example that the page offers, by name. */
export const presets: Record<string, Experiment> = Object.fromEntries(
  gallery.map(({ name, experiment }) => [name, structuredClone(experiment)]),
);
