// The lab's four problems, and how each maps to a method.
import type { Assessment, Data, Method, SourcesTask, SourcesView } from "../../generated/unmix.js";

export type Picture = SourcesView & Assessment;
export type SourcesMethod = Extract<Method, { name: `lfoica${string}` }>;

interface Task {
  title: string;
  assumes: string;
  /** What its generator starts as, and the count that goes with that. */
  world: Data;
  count?: number;
}

export const TASKS: Record<SourcesTask, Task> = {
  overcomplete: {
    title: "Overcomplete ICA",
    assumes: "This assumes a linear mixture of independent sources that are not Gaussian.",
    world: { kind: "overcomplete", directions: [10, 55, 100, 145] },
    count: 4,
  },
  "measurement-error": {
    title: "Measurement error",
    assumes: "This assumes linear effects, no hidden causes, and independent noise in each sensor.",
    world: { kind: "measurement-error" },
  },
  subsampled: {
    title: "Subsampled series",
    assumes: "This assumes rows in time order, evenly spaced, from a linear series with independent shocks.",
    world: { kind: "subsampled" },
    count: 2,
  },
  "common-cause": {
    title: "Missing common cause",
    assumes: "This assumes linear effects, and that at most one of the two variables causes the other.",
    world: { kind: "common-cause" },
    count: 3,
  },
};

export function taskOf(method: SourcesMethod): SourcesTask {
  if (method.name === "lfoica-mlp") return method.task ?? "overcomplete";
  if (method.name === "lfoica") return method.commonCause ? "common-cause" : "overcomplete";
  return method.name === "lfoica-subsampled" ? "subsampled" : "measurement-error";
}

/** The number of sources or the factor that a method is told, if any. */
export function countOf(method: SourcesMethod): number | undefined {
  const { sources, factor } = method as { sources?: number | null; factor?: number | null };
  return sources ?? factor ?? undefined;
}

export function withCount(method: SourcesMethod, count: number | undefined): SourcesMethod {
  const task = taskOf(method);
  if (task === "measurement-error") return method;
  // Only a start from the fast fit can choose the count.
  const start = method.name === "lfoica-mlp" && count === undefined ? { start: "lfoica" as const } : {};
  return { ...method, ...start, [task === "subsampled" ? "factor" : "sources"]: count };
}

export function methodFor(task: SourcesTask, isPublished: boolean, count?: number): SourcesMethod {
  if (isPublished) return withCount({ name: "lfoica-mlp", task }, count);
  if (task === "measurement-error") return { name: "lfoica-measurement-error" };
  if (task === "subsampled") return { name: "lfoica-subsampled", factor: count };
  return { name: "lfoica", sources: count, commonCause: task === "common-cause" };
}

export function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
