import type { Intervention, Method } from "../generated/unmix.js";
import type { Example } from "./examples.js";

export type Interventions = Record<string, Intervention>;

/** What one lab's methods want of a table. */
export interface TableUse {
  /** How many columns are chosen at first. With 2, a third takes the place of the older one. */
  columns(method: Method): number;
  needsEnvironments?: boolean;
  /** Whether columns that are linear functions of each other are no fault. */
  takesDependent?: boolean;
  /** The examples that suit it, with the columns to begin with if not the first. */
  examples?: [example: Example, columns?: string[]][];
  /** The method without what it was told about other data. */
  afresh?(method: Method): Method;
  /** What an environment can intervene on, if the method is to be told. */
  targets?(method: Method, variables: string[]): string[] | undefined;
  /** The method for these variables, and for these targets in each environment but the observational one. */
  adapt?(method: Method, variables: string[], interventions: Interventions): Method;
  /** What the method does with environments. */
  advice?(method: Method): string | undefined;
}
