export type {
  Answer,
  Applied,
  Axis,
  CellSummary,
  Check,
  Combination,
  Data,
  EdgeSupport,
  Experiment,
  ExportListing,
  LatentSupport,
  Link,
  LinkOptions,
  Method,
  Notice,
  Probe,
  Query,
  Report,
  SampleRequest,
  Snapshot,
  Spread,
  Spurious,
  Stability,
  Sweep,
  SweepRow,
  SweepSummary,
  TableCheck,
  TableSummary,
  Vary,
  View,
} from "../generated/unmix.js";
export { type BatchOptions, type BatchResult, batch } from "./batch.js";
export type { Status, Stride } from "./engine.js";
export type { Refusal } from "./errors.js";
export { link, readLink } from "./links.js";
export { type AppliedCsv, applyModel, applyModelToCsv } from "./models.js";
export { presets } from "./presets.js";
export { fit, type RunOptions, run } from "./run.js";
export { type ReportOptions, Session, type SessionOptions } from "./session.js";
export { type RefitOptions, stability } from "./stability.js";
export { type SweepOptions, type SweepResult, sweep, sweepCsv, sweepSummary } from "./sweep.js";
export { checkTable, describeTable } from "./tables.js";
