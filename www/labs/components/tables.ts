// What this lab makes of a table: one latent for each variable, in a design that the user gives.

import { edgesAmong, MOST_LATENTS } from "../../desk/design-controls.js";
import type { TableUse } from "../../desk/table-use.js";
import type { Experiment } from "../../generated/unmix.js";
import { latentNames } from "../../ui/names.js";
import { type Cauca, methodOf } from "./types.js";

const latentsFor = (variables: string[]) => latentNames(Math.max(variables.length, 1));

export const tables: TableUse = {
  columns: () => MOST_LATENTS,
  needsEnvironments: true,
  targets: (_method, variables) => latentsFor(variables),
  adapt(method, variables, interventions) {
    const latents = latentsFor(variables);
    return {
      ...(method as Cauca),
      latents,
      graph: edgesAmong(latents, (method as Cauca).graph),
      interventions,
    };
  },
  advice: () =>
    "There is one latent for each variable. A perfect intervention cuts its targets loose from their parents, and an imperfect one does not. An environment with no target counts as observational.",
};

/** A guessed design would give a confident answer to the wrong question, so the fit waits for the user's. */
export function missingTargets(experiment: Experiment): string | undefined {
  const interventions = Object.values(methodOf(experiment).interventions);
  const isBlank = interventions.length > 0 && interventions.every(({ targets }) => targets.length === 0);
  return experiment.data.kind === "csv" && isBlank
    ? "Draw the graph of the latents under “The world”, and mark each environment’s targets below. The fit will follow."
    : undefined;
}
