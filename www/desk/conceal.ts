// Exercise mode: figures get a scene without the truth, just as they do for a user's table.
import type { Assessment, Report, Snapshot } from "../generated/unmix.js";
import type { Scene } from "./player.js";

/** Typed so that a new kind of truth does not compile until it is listed here. */
const NO_TRUTH: Record<Exclude<keyof Assessment, "theory">, undefined> = {
  recovery: undefined,
  trueLatents: undefined,
  trueSources: undefined,
  trueGraph: undefined,
};

/** Figures redraw when they get a new object, so each has one concealed form. */
function once<T extends object>(conceal: (given: T) => T): (given: T) => T {
  const known = new WeakMap<T, T>();
  return (given) => known.get(given) ?? (known.set(given, conceal(given)).get(given) as T);
}

const concealView = once<Snapshot>((view) => ({ ...view, ...NO_TRUTH }));
const concealReport = once<Report>(({ score: _score, spurious: _spurious, theory, ...report }) => ({
  ...report,
  // Theory has seen the true world. A method's own doubts stay.
  notices: report.notices.filter(({ code }) => !theory || code !== "not-identifiable"),
}));

/** Takes the truth out of a run's picture and report. */
export function conceal<T extends { view?: Snapshot; report?: Report }>(run: T): T {
  return { ...run, view: run.view && concealView(run.view), report: run.report && concealReport(run.report) };
}

export const concealScene = once<Scene>((scene) => ({ ...conceal(scene), isConcealed: true }));
