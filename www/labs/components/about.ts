import type { About } from "../../about/about.js";

export const about: About = {
  model: [
    [
      "Hidden variables z, the latents, follow a causal graph: each depends on its parents. We see only x, an invertible but unknown mixture of them.",
      "x = f(z)",
      'q(z) = ∏_i q_i(z_i ∣ z_{"pa"(i)})',
    ],
    [
      "In environment k, an intervention replaces the factors of its targets. A perfect one also cuts them off from their parents. The other factors and the mixture stay the same.",
    ],
    [
      "A flow h is trained to undo the mixture, together with the factors, by maximum likelihood over all environments. J is the Jacobian of h.",
      '"log " p^k(x) = "log " q^k(h(x)) + "log " |"det " J(x)|',
    ],
    [
      "With one perfect intervention per latent, the best fit has every latent right, up to a monotone bend. With imperfect ones, each may stay mixed with its ancestors.",
    ],
  ],
  assumptions: [
    "You know the latents’ graph, and the targets of each environment.",
    "There are as many columns as latents, and no noise is added after the mixing.",
    "An intervention changes its target’s distribution almost everywhere, and not only in the tails.",
    "The guarantees are for unlimited data and a perfect fit. With strong edges, training can end at a wrong answer.",
  ],
  plots: [
    [
      "The three clouds",
      "The true latents, the observed rows and the recovered latents. A row keeps its colour in all three, so you can watch the mixture come undone.",
    ],
    [
      "Recovered against true",
      "Each recovered latent against each true one. Success is a thin curve in every diagonal cell. MCC is their mean correlation, and 1 is perfect.",
    ],
    [
      "Likelihood",
      "Each restart’s fit on held-out rows. Ending well under the truth’s line means that the flow has not found the mixture.",
    ],
    [
      "What can be recovered?",
      "Which true latents each recovered one may depend on, predicted before training and measured after it.",
    ],
    [
      "Wrong, and just as likely",
      "Where the design leaves the answer open, a slider moves through solutions that no amount of data can tell from the truth.",
    ],
  ],
  papers: [
    {
      authors: "Liang, Kekić, von Kügelgen, Buchholz, Besserve, Gresele and Schölkopf",
      year: 2023,
      title: "Causal component analysis",
      arxiv: "2305.17225",
    },
  ],
};
