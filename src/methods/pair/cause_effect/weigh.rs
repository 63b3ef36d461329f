//! Weighs the two fitted directions against each other.
//!
//! Where the better flow has a Gaussian or Laplace cause and noise, the model is believable and its
//! likelihood decides. Elsewhere the likelihood alone misleads too often, so three signs vote.
//! `docs/cause-or-effect.md` says how the constants were chosen.

use libm::{log, tanh};

use super::flow::LocationScaleFlow;
use crate::methods::pair::sample::Pair;
use crate::methods::pair::verdict::{Comparison, ModelScore, decisive_ratio};
use crate::stats::{Entropies, RankCosines, dependence};

/// The votes, which are worth 2.1 in all, must add up to this.
const DECISIVE_VOTE: f64 = 0.7;

/// What it takes to describe the data by one flow, in nats per row.
pub struct Costs {
    cause: Entropies,
    noise: Entropies,
    /// The flow's own part: its mean log scale, and a charge for its complexity.
    mechanism: f64,
}

impl Costs {
    pub fn of(flow: &LocationScaleFlow) -> Self {
        let noise = flow.noise_values();
        let mechanism = flow.mean_log_scale + flow.complexity() / noise.len() as f64;
        Self { cause: flow.cause_entropies, noise: Entropies::of(&noise), mechanism }
    }

    /// With the best of the Gaussian, Laplace and free-form densities for cause and noise.
    pub fn best(&self) -> f64 {
        self.cause.best() + self.noise.best() + self.mechanism
    }

    fn free(&self) -> f64 {
        self.cause.free + self.noise.free + self.mechanism
    }

    /// With the cause taken as uniform, so that a lumpy one counts against its direction.
    fn uniform(&self) -> f64 {
        self.cause.uniform + self.noise.free + self.mechanism
    }
}

pub fn compare(pair: &Pair, flows: &[LocationScaleFlow; 2]) -> Comparison {
    let costs = flows.each_ref().map(Costs::of);
    let dependences =
        flows.each_ref().map(|flow| dependence(&flow.cause_cosines, &RankCosines::of(&flow.noise_values())));
    // Each gap is positive when it favours the first variable as the cause.
    let gap = |cost: fn(&Costs) -> f64| cost(&costs[1]) - cost(&costs[0]);

    let better = &costs[usize::from(gap(Costs::best) < 0.0)];
    let lean = if better.cause.is_simple() && better.noise.is_simple() {
        gap(Costs::best) / decisive_ratio(pair.rows())
    } else {
        let likelihood = tanh(gap(Costs::free) / (0.03 + 1.0 / (pair.rows() as f64).sqrt()));
        let independence = 0.8 * tanh(log(dependences[1]) - log(dependences[0]));
        let evenness = 0.3 * tanh(2.0 * gap(Costs::uniform));
        (likelihood + independence + evenness) / DECISIVE_VOTE
    };

    let score = |cause: usize| ModelScore {
        cause: Some(pair.names[cause].clone()),
        loss: costs[cause].best() + pair.log_area(),
        residual_dependence: dependences[cause],
    };
    Comparison { lean, strength: lean.abs(), models: (0..2).map(score).collect(), remark: None }
}
