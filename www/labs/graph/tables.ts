import { EXAMPLES } from "../../desk/examples.js";
import type { TableUse } from "../../desk/table-use.js";
import { toldOnlyOf } from "./methods.js";

const FIRST_COLUMNS = 50;

export const tables: TableUse = {
  columns: () => FIRST_COLUMNS,
  examples: [[EXAMPLES.weather], [EXAMPLES.penguins], [EXAMPLES.gapminder]],
  afresh: (method) => toldOnlyOf(method, []),
  targets: ({ name }, variables) => (name === "order-flow" ? variables : undefined),
  adapt(method, variables, interventions) {
    const told = toldOnlyOf(method, variables);
    // Once one target is marked, the flow must hear of every environment.
    const isMarked = Object.values(interventions).some(({ targets }) => targets.length > 0);
    return told.name === "order-flow" && isMarked ? { ...told, interventions } : told;
  },
  advice: ({ name }) =>
    name === "order-flow"
      ? "Until a target is marked, only the observational rows are used. After that, an environment with no target counts as observational. Labels and targets go into the address."
      : "This method uses only the observational rows. The order flow can use the others too.",
};
