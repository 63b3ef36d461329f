import type { TemplateResult } from "lit";
import type { Data, Experiment, Query, TableSummary } from "../generated/unmix.js";
import type { Scene } from "../ui/player.js";

/** A file that the user has opened. It stays in this tab. */
export interface OpenTable extends TableSummary {
  file: File;
}

/** What a lab's controls and figures can see and change. */
export interface Desk {
  /** With every default filled in. */
  experiment: Experiment;
  table?: OpenTable;
  /** Changes the experiment and runs it. */
  change(changes: Partial<Experiment>): void;
  /** Records what-if questions in the address, without running again. */
  ask(queries: Query[]): void;
}

/** What one lab puts into the frame that all labs share. */
export interface Lab {
  title: string;
  introduction: string;
  dataControls(desk: Desk): TemplateResult;
  methodControls(desk: Desk): TemplateResult;
  advancedControls(desk: Desk): TemplateResult;
  figures(scene: Scene, desk: Desk): TemplateResult;
  /** How this lab would read a table, and whether it has the columns for that. */
  dataFrom(table: OpenTable): { data: Data; isUsable: boolean };
  /** What the user must do before there is anything to run. */
  prompt(experiment: Experiment): string | undefined;
}
