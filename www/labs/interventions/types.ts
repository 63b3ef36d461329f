import type {
  Assessment,
  Experiment,
  InterventionsView,
  MultiNode,
  UmniOptions,
  UmniPaperOptions,
} from "../../generated/unmix.js";

/** What this lab draws. */
export type Picture = InterventionsView & Assessment;

type Optional = "graph" | "targets" | "scoreSnr" | "latentCount";
/** The page holds only experiments with every default filled in. */
type Filled<Settings> = Settings & Required<Omit<Settings, Optional>>;

export type World = Filled<MultiNode> & { kind: "multi-node" };
export type Paper = Filled<UmniPaperOptions> & { name: "umni-paper" };
export type Umni = Paper | (Filled<UmniOptions> & { name: "umni" });

export const TITLES: Record<Umni["name"], string> = {
  umni: "Our default",
  "umni-paper": "The paper’s algorithm",
};

/** One of the two methods at work on the scene's data. */
export interface Contender {
  name: Umni["name"];
  /** Absent until it has started. */
  view?: Picture;
  isDone: boolean;
  /** Its refusal, if it gave one. */
  error?: Error;
}

export function methodOf({ method }: Experiment): Umni {
  return method as Umni;
}

/** The other method, told the same things. */
export function otherMethod(experiment: Experiment): Experiment["method"] {
  const { name, interventions, latentCount } = methodOf(experiment);
  if (name === "umni-paper") return { name: "umni", interventions, latentCount };
  const hasScores = experiment.data.kind === "multi-node" && experiment.data.scoreSnr !== undefined;
  return { name: "umni-paper", interventions, latentCount, scores: hasScores ? "given" : "gaussian" };
}
