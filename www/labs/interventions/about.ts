import type { About } from "../../about/about.js";

export const about: About = {
  model: [
    [
      "The sensors x are a linear mixture of latents z, which follow an unknown graph. In each environment m, an unknown set of latents switches to a second mechanism.",
      "x = G z",
    ],
    [
      "The score s is the gradient of the log density. For Gaussian data it comes from the precision Θ, the inverse of the covariance. An intervention changes it only along its targets and their parents.",
      's_m(x) = ∇ "log " p_m(x) = −Θ_m x',
    ],
    [
      "So add up the environments’ differences from the observational score, with whole-number weights w. The right weights cancel all targets but one, as if that latent had been intervened on alone.",
      "Δ(x) = ∑_m w_m (s_m(x) − s_0(x))",
    ],
    [
      "The published algorithm searches for weights whose sum adds one new direction at a time. The default method peels off one childless latent at a time, and then maximises the likelihood of all the covariances.",
    ],
  ],
  assumptions: [
    "The mixture is linear, and the same in every environment.",
    "The targets are diverse: the table of environments by targets has full rank. So n latents need n environments besides the observational one.",
    "An intervention changes its target’s spread. A shift of the mean alone goes unseen.",
    "Hard interventions cut a latent off from its parents, and identify direct causes. Soft ones identify only ancestors. Linear Gaussian data cannot tell you which kind you have.",
  ],
  plots: [
    [
      "Recovered against true",
      "Each method’s graph, targets and mixing beside the truth. SHD counts wrong edges, so 0 is perfect. MCC is the latents’ mean correlation with the true ones, so 1 is perfect.",
    ],
    [
      "Add up score differences",
      "Choose the weights yourself. The eigenvalues above the line make the sum’s rank, and rank 1 means that a single direction is left.",
    ],
    ["Stage by stage", "What a method believes after each of its stages."],
    ["How many latents?", "Each latent lifts one eigenvalue of the sensors’ correlations above the noise."],
  ],
  papers: [
    {
      authors: "Varıcı, Acartürk, Shanmugam and Tajer",
      year: 2024,
      title: "Linear causal representation learning from unknown multi-node interventions",
      arxiv: "2406.05937",
    },
  ],
};
