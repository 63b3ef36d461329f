import type { TemplateResult } from "lit";
import type { About } from "../about/about.js";
import type { ReportOptions } from "../api/session.js";
import type { Experiment, Method, Query, Report } from "../generated/unmix.js";
import type { OpenTable } from "./open-table.js";
import type { Scene } from "./player.js";
import type { TableUse } from "./table-use.js";

/** What a lab's controls and figures can see and change. */
export interface Desk {
  /** With every default filled in. */
  experiment: Experiment;
  table?: OpenTable;
  /** What is on show. It may be left over from an earlier experiment of this lab. */
  scene?: Scene;
  /** The other methods that the address names, for a lab that lets the user pick a race. */
  rivals: Method[];
  /** Changes the experiment and runs it. A function sees any changes that are still on their way. */
  change(changes: Partial<Experiment> | ((latest: Experiment) => Partial<Experiment>)): void;
  /** Goes over to the open table, with this method or else the current one. */
  useTable(method?: Method): void;
  /** Records what-if questions in the address, without running again. */
  ask(queries: Query[]): void;
  /** Records other rivals in the address, without running the experiment again. */
  race(change: (latest: Method[]) => Method[]): void;
}

/** What one lab puts into the frame that all labs share. */
export interface Lab {
  title: string;
  introduction: string;
  about: About;
  /** An experiment opens in the lab that offers its method. */
  methods: Method["name"][];
  /** CSS, imported with `?inline`. All labs share one sheet, so give classes names of their own. */
  styles?: string;
  /** The part of the WebAssembly that holds its baselines, if that is another than its methods'. */
  baselines?: string;
  /** What its scenes' reports can do without. */
  reportOptions?: ReportOptions;
  dataControls(desk: Desk): TemplateResult;
  methodControls(desk: Desk): TemplateResult;
  advancedControls(desk: Desk): TemplateResult;
  /** What stands under the verdict. */
  grounds(report: Report): TemplateResult;
  /** The scene is always from one of this lab's methods. */
  figures(scene: Scene, desk: Desk): TemplateResult;
  tables: TableUse;
  /** What the user must do before there is anything to run. */
  prompt(experiment: Experiment): string | undefined;
}
