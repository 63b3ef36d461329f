import type { About } from "../../about/about.js";

export const about: About = {
  model: [
    [
      "Suppose that x causes y. Then y is a curve in x plus noise e, whose spread may follow x too. The noise itself knows nothing of x.",
      "y = f(x) + g(x) ⋅ e",
    ],
    [
      "This is a normalizing flow: it can be undone to give each row’s noise, and so each row’s likelihood.",
      '"log " p(x, y) = "log " p(x) + "log " p(e) − "log " g(x)',
    ],
    [
      "The lab fits this model, and then the same with x and y swapped. Usually only one of the two can leave independent noise, and that one has the higher likelihood. The default method makes f and g from splines, and also weighs how independent the noise is. CAREFL and RealNVP use small networks, and compare on held-out rows.",
    ],
  ],
  assumptions: [
    "One variable causes the other, and nothing hidden drives both. A hidden cause often goes unnoticed.",
    "The effect is not distorted after the noise is added, by a logarithm or a saturating sensor, say.",
    "The pair is not a straight line with Gaussian noise. That fits equally well both ways, and the verdict is “undecided”.",
  ],
  plots: [
    [
      "Observed",
      "The rows, and each model’s loss as it trains. The loss is minus the log-likelihood, so lower is better.",
    ],
    [
      "One card per direction",
      "The fitted curve with its bands, and under it the noise that is left. In the right direction that is an even band. Leftover dependence measures any pattern in it: chance gives about 6, and over 17 is a misfit.",
    ],
    [
      "From data to noise",
      "With RealNVP, the points on their way through the layers. A good fit ends in a featureless blob.",
    ],
    [
      "What if?",
      "Setting the cause moves the effect, but setting the effect leaves the cause alone. For a single point, the flow keeps its noise and shows where it would have been.",
    ],
  ],
  papers: [
    { authors: "Khemakhem, Monti, Leech and Hyvärinen", year: 2021, title: "Causal autoregressive flows" },
    {
      authors: "Dinh, Sohl-Dickstein and Bengio",
      year: 2016,
      title: "Density estimation using Real NVP",
      arxiv: "1605.08803",
    },
  ],
};
