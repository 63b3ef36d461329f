//! Compares the trained flows. The held-out likelihood gives the best guess:
//!
//! ```text
//! R = mean[ log p(x) + log p(y | x) ] − mean[ log p(y) + log p(x | y) ]
//! ```
//!
//! A wrong base density can make R large and wrong. So to decide, R must be two standard errors
//! from zero, and the same direction must still win when the noise may take any shape.

use ndarray::ArrayView2;

use super::stack::Stack;
use crate::flows::PairFlow;
use crate::methods::pair::sample::Pair;
use crate::methods::pair::verdict::{Comparison, ModelScore, decisive_ratio};
use crate::stats::{Entropies, RankCosines, dependence, mean, standard_deviation};

struct Assessment {
    held_out_losses: Vec<f64>,
    /// The loss on all rows, with the base density replaced by whichever suits the noise.
    best_loss: f64,
    /// The same with free-form densities.
    free_loss: f64,
    score: ModelScore,
}

fn assess(pair: &Pair, stack: &Stack, points: ArrayView2<f32>) -> Assessment {
    let outputs = stack.flow.to_noise(stack.trainer.parameters(), points).mapv(f64::from);
    let column = |index: usize| outputs.column(index).to_vec();
    let held_out_losses = column(PairFlow::LOSS).split_off(stack.held_out.start);
    let noise = [pair.lead, 1 - pair.lead].map(column);
    let [first, second] = noise.each_ref().map(|values| RankCosines::of(values));
    let [a, b] = noise.each_ref().map(|values| Entropies::of(values));
    let log_scale = mean(&column(PairFlow::LOG_SCALE));
    Assessment {
        best_loss: a.best() + b.best() + log_scale,
        free_loss: a.free + b.free + log_scale,
        score: ModelScore {
            cause: stack.fixed_cause().map(|cause| pair.names[cause].clone()),
            loss: mean(&held_out_losses) + pair.log_area(),
            residual_dependence: dependence(&first, &second),
        },
        held_out_losses,
    }
}

impl Assessment {
    /// How much lower its held-out loss is than the other's, and two standard errors of that.
    fn lead_over(&self, other: &Self) -> (f64, f64) {
        let gaps: Vec<f64> =
            other.held_out_losses.iter().zip(&self.held_out_losses).map(|(a, b)| a - b).collect();
        (mean(&gaps), 2.0 * standard_deviation(&gaps) / (gaps.len() as f64).sqrt())
    }
}

pub fn compare(pair: &Pair, stacks: &[Stack], points: ArrayView2<f32>) -> Comparison {
    let assessments: Vec<Assessment> = stacks.iter().map(|stack| assess(pair, stack, points)).collect();
    let (lean, margin) = assessments[0].lead_over(&assessments[1]);
    let (better, worse) = (&assessments[usize::from(lean < 0.0)], &assessments[usize::from(lean >= 0.0)]);

    let held_out = lean.abs() / margin;
    let reshaped = (worse.best_loss - better.best_loss) / decisive_ratio(pair.rows());
    let is_robust = held_out.is_finite() && reshaped > 0.0 && better.free_loss < worse.free_loss;
    let remark = assessments.get(2).map(|alternating| match alternating.lead_over(better) {
        (lead, margin) if lead > margin => {
            format!("The alternating stack beats both fixed orders by {lead:.2} nats per row.")
        }
        _ => "The alternating stack does no better than the better fixed order.".into(),
    });
    Comparison {
        lean,
        strength: if is_robust { held_out.min(reshaped) } else { 0.0 },
        models: assessments.into_iter().map(|assessment| assessment.score).collect(),
        remark,
    }
}
