// Turns changed experiments into an axis of dotted paths.
import type { Axis, Experiment } from "../generated/unmix.js";

type Settings = Record<string, unknown>;

/** The axis that leads from `base` to each of `outcomes`. It also sets whatever `others` would change. */
export function axisBetween(base: Experiment, outcomes: Experiment[], others: Experiment[]): Axis {
  const all = [...new Set([...outcomes, ...others].flatMap((one) => changesTo(base, one)))];
  const paths = all.filter((path) => !all.some((outer) => path.startsWith(`${outer}.`)));
  const valueAt = (outcome: Experiment, path: string) => {
    let [before, after]: unknown[] = [base, outcome];
    for (const step of path.split("."))
      [before, after] = [
        (before as Settings)[step],
        { ...(before as Settings), ...(after as Settings) }[step],
      ];
    return (isAlike(before, after) ? { ...before, ...(after as Settings) } : after) ?? null;
  };
  const [setting] = paths;
  if (setting && paths.length === 1) return { setting, values: outcomes.map((one) => valueAt(one, setting)) };
  return {
    values: outcomes.map((one) => Object.fromEntries(paths.map((path) => [path, valueAt(one, path)]))),
  };
}

/** Where a control only takes another setting along, an axis that varies just that setting has the say. */
export function withoutClashes(vary: Axis[]): Axis[] {
  const isFree = ([path]: [string, unknown]) => !vary.some(({ setting }) => setting === path);
  const free = (value: unknown) => Object.fromEntries(Object.entries(value as Settings).filter(isFree));
  return vary.map((axis) => (axis.setting ? axis : { ...axis, values: axis.values.map(free) }));
}

export function changesTo(base: Experiment, { data, method }: Experiment): string[] {
  return [...changedPaths(base.data, data, "data"), ...changedPaths(base.method, method, "method")];
}

/** A setting that a control leaves out stays as it is, so that the cells differ in one thing only. */
function changedPaths(before: unknown, after: unknown, path: string): string[] {
  if (!isAlike(before, after))
    return JSON.stringify(before ?? null) === JSON.stringify(after ?? null) ? [] : [path];
  return Object.entries(after as Settings).flatMap(([key, value]) =>
    changedPaths(before[key], value, `${path}.${key}`),
  );
}

/** Whether both are settings of the same generator or method. */
function isAlike(before: unknown, after: unknown): before is Settings {
  return isSettings(before) && isSettings(after) && before.kind === after.kind && before.name === after.name;
}

function isSettings(value: unknown): value is Settings {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
