import type { About } from "../../about/about.js";

export const about: About = {
  model: [
    [
      "The sensors x mix independent sources s. With more sources than sensors, A has no inverse and the sources’ values are lost. Its columns, the directions in which the sources push, still show in the shape of the cloud.",
      "x = A s",
    ],
    [
      "The likelihood is hard to compute, so the fit lowers the maximum mean discrepancy (MMD) instead. That compares the characteristic functions φ of the data and the model, at random frequencies ω.",
      '"MMD"^2 = "mean"_ω {|φ_"data"(ω) − φ_"model"(ω)|}^2',
    ],
    [
      "Three causal problems have this form. Behind noisy sensors, the shocks e of a graph B and the sensors’ noises n are all sources. In a series seen every k-th step, so are the shocks of the skipped steps. A hidden common cause is one more source.",
      "x = {(I − B)}^{−1} e + n",
      "x_t = C x_{t−1} + e_t",
    ],
  ],
  assumptions: [
    "The mixture is linear, and the sources are independent.",
    "The sources are not Gaussian, and no two push in the same direction.",
    "There are thousands of rows, since the directions show only in the fine shape of the cloud.",
    "The sources’ order, signs and sizes cannot be known. Each is given variance 1.",
  ],
  plots: [
    ["Observed", "The data, with the true directions as numbered bands and the estimates as dashed lines."],
    [
      "Generated",
      "A cloud drawn from the fitted model. It should look like the data, but a match does not prove the directions right.",
    ],
    ["FastICA", "Ordinary ICA, for comparison. It can find only as many directions as there are sensors."],
    ["Learned sources", "The distribution of each source, which can be recovered though its values cannot."],
    [
      "Distance to the data",
      "The MMD as the fit goes on. A good fit ends near the level that sampling noise alone gives.",
    ],
  ],
  papers: [
    {
      authors: "Ding, Gong, Zhang and Tao",
      year: 2019,
      title: "Likelihood-free overcomplete ICA and applications in causal discovery",
      arxiv: "1909.01525",
    },
  ],
};
