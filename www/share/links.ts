// What goes into a shared link, and what the dialog says about it.
import { link } from "../api/links.js";
import { isNamedBy, type OpenTable, withFile } from "../desk/open-table.js";
import type { Experiment, LinkOptions, Report } from "../generated/unmix.js";

export interface Shared {
  experiment: Experiment;
  /** The experiment's report, once there is one. */
  report?: Report;
  /** The table that the user has asked to put into the link. */
  included?: OpenTable;
}

export function sharedLink({ experiment, report, included }: Shared, options: LinkOptions): Promise<string> {
  const gpu = report?.backend.kind === "gpu";
  // Only the CPU replays exactly, so its results are pinned to it. A reader may have no GPU.
  const pinned: Experiment = report ? { ...experiment, backend: gpu ? "auto" : "cpu" } : experiment;
  const includeTable = isNamedBy(experiment.data, included);
  const result = report && { digest: report.digest, release: report.release, gpu };
  return link(includeTable ? withFile(pinned, included) : pinned, { ...options, ...result, includeTable });
}

export function linkNote({ experiment: { data }, report, included }: Shared, table?: OpenTable): string {
  if (data.kind === "csv") {
    if (isNamedBy(data, included))
      return "Whoever gets this link can read the whole table, unused columns too.";
    if (isNamedBy(data, table) && table.example)
      return "This table comes with Unmix, so the link needs no file.";
    return `The table is not in the link. Whoever opens it is asked for their own copy of “${data.name}”.`;
  }
  return report?.backend.kind === "gpu"
    ? "This ran on a GPU, so readers’ numbers will differ a little. For the same figure everywhere, run it on the CPU, under Advanced."
    : "It holds the data settings, the method and the seed, so on the CPU it replays exactly.";
}
