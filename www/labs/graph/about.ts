import type { About } from "../../about/about.js";

export const about: About = {
  model: [
    [
      "Each variable is a function of its parents and of noise of its own. The graph says who the parents are.",
      'x_i = f_i(x_{"pa"(i)}) + g_i(x_{"pa"(i)}) ⋅ e_i',
    ],
    [
      "Put the variables in order, causes first, and these equations are one flow, whose likelihood has a term for each variable. The default method searches for the best order, and keeps the edges that pay for themselves.",
      '"log " p(x) = ∑_i "log " p(x_i ∣ x_{"pa"(i)})',
    ],
    [
      "GraN-DAG and NOTEARS-MLP train a network per variable. They read a matrix A of edge strengths from the weights, and push the weight of all cycles among the d variables to zero.",
      '"tr exp"(A) − d = 0',
    ],
    [
      "The classical methods assume straight lines. PC, SGS and FCI remove an edge when a test finds its ends independent given other variables. GES adds and removes edges to improve a score. LiNGAM reads directions from the shape of the noise.",
    ],
  ],
  assumptions: [
    "There is no feedback, and no hidden common cause. Only FCI allows for hidden causes.",
    "Methods that test need every edge to show as a dependence. Two paths that cancel mislead them.",
    "Straight lines with Gaussian noise give only a class of equivalent graphs, so some edges stay undirected. LiNGAM needs noise that is not Gaussian.",
    "On real tables, trust which variables are joined more than which way the arrows point.",
  ],
  plots: [
    [
      "The found graph",
      "An arrow is a direct cause, a plain line an edge that the data do not orient, and ↔ a hidden common cause. A circle marks an end that is left open.",
    ],
    [
      "Against the truth",
      "R marks a reversed edge, + an extra one, ≠ one of the wrong kind, and a dashed line a missing one. SHD counts these mistakes, so 0 is perfect.",
    ],
    ["One edge’s mechanism", "Pick an edge to see the flow’s fitted curve, or LiNGAM’s weight."],
    ["The race", "Other methods on the same rows. Where they disagree, ask whose assumptions hold."],
  ],
  papers: [
    { authors: "Spirtes, Glymour and Scheines", year: 2000, title: "Causation, prediction, and search" },
    {
      authors: "Lachapelle, Brouillard, Deleu and Lacoste-Julien",
      year: 2019,
      title: "Gradient-based neural DAG learning",
      arxiv: "1906.02226",
    },
    {
      authors: "Zheng, Dan, Aragam, Ravikumar and Xing",
      year: 2020,
      title: "Learning sparse nonparametric DAGs",
    },
  ],
};
