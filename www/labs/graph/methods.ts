// The lab's methods, and what passes from one to another.
import type { Assessment, GraphView, Knowledge, Method } from "../../generated/unmix.js";

/** What this lab draws. */
export type Picture = GraphView & Assessment;

export const METHODS = {
  "order-flow": [
    "Order flow",
    "Our default. One flow for all variables: it searches for their causal order, and keeps an edge only on good evidence.",
  ],
  "gran-dag": [
    "GraN-DAG",
    "Trains a network per variable by likelihood, under a penalty on cycles that tightens until none is left.",
  ],
  "notears-mlp": [
    "NOTEARS-MLP",
    "Trains a sparse network per variable by least squares, under a penalty on cycles that tightens.",
  ],
  pc: [
    "PC",
    "Removes each edge whose ends are independent given some of their neighbours. Its tests are linear.",
  ],
  sgs: ["SGS", "PC’s slow ancestor: it tests each pair given every subset of the other variables."],
  fci: ["FCI", "Tests as PC does, but allows for hidden common causes, and so claims less."],
  ges: ["GES", "Adds and then removes edges while a linear Gaussian model’s score improves."],
  "direct-lingam": [
    "DirectLiNGAM",
    "Takes out the variable that looks most like a first cause, and repeats. It needs straight lines and noise that is not Gaussian.",
  ],
  "ica-lingam": ["ICA-LiNGAM", "Unmixes the independent noises, and reads a linear graph off the unmixing."],
  fastica: ["FastICA", "Finds the independent sources that mix into the variables. It gives no graph."],
} satisfies Partial<Record<Method["name"], [title: string, summary: string]>>;

export type Name = keyof typeof METHODS;

export const names = Object.keys(METHODS) as Name[];

export function titleOf({ name }: Method): string {
  return METHODS[name as Name][0];
}

/** A link may name rivals that belong to another lab. */
export function isGraphMethod({ name }: Method): boolean {
  return name in METHODS;
}

export function findsGraph({ name }: Method): boolean {
  return name !== "fastica";
}

export function knowledgeOf(method: Method): Required<Knowledge> {
  return { required: [], forbidden: [], tiers: [], ...("knowledge" in method ? method.knowledge : {}) };
}

export function withKnowledge(method: Method, knowledge: Knowledge): Method {
  return findsGraph(method) ? ({ ...method, knowledge } as Method) : method;
}

/** Drops what the method is told about any variable but these. */
export function toldOnlyOf(method: Method, variables: string[]): Method {
  const has = (name: string) => variables.includes(name);
  const { required, forbidden, tiers } = knowledgeOf(method);
  const told = withKnowledge(method, {
    required: required.filter(({ from, to }) => has(from) && has(to)),
    forbidden: forbidden.filter(({ from, to }) => has(from) && has(to)),
    tiers: tiers.map((tier) => tier.filter(has)),
  });
  return told.name === "order-flow" ? { ...told, interventions: {} } : told;
}
