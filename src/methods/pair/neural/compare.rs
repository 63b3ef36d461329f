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
    reshaped_loss: f64,
    score: ModelScore,
}

fn assess(pair: &Pair, stack: &Stack, points: ArrayView2<f32>) -> Assessment {
    let outputs = stack.flow.to_noise(stack.trainer.parameters(), points).mapv(f64::from);
    let column = |index: usize| outputs.column(index).to_vec();
    let held_out_losses = column(PairFlow::LOSS).split_off(stack.held_out.start);
    let noise = [pair.lead, 1 - pair.lead].map(column);
    let [first, second] = noise.each_ref().map(|values| RankCosines::of(values));
    Assessment {
        reshaped_loss: noise.iter().map(|values| Entropies::of(values).best()).sum::<f64>()
            + mean(&column(PairFlow::LOG_SCALE)),
        score: ModelScore {
            cause: stack.fixed_cause().map(|cause| pair.names[cause].clone()),
            loss: mean(&held_out_losses) + pair.log_area(),
            residual_dependence: dependence(&first, &second),
        },
        held_out_losses,
    }
}

pub fn compare(pair: &Pair, stacks: &[Stack], points: ArrayView2<f32>) -> Comparison {
    let assessments: Vec<Assessment> = stacks.iter().map(|stack| assess(pair, stack, points)).collect();
    let (forward, backward) = (&assessments[0], &assessments[1]);
    let ratios: Vec<f64> =
        backward.held_out_losses.iter().zip(&forward.held_out_losses).map(|(b, f)| b - f).collect();
    let lean = mean(&ratios);

    let standard_error = standard_deviation(&ratios) / (ratios.len() as f64).sqrt();
    let held_out = lean.abs() / (2.0 * standard_error + f64::MIN_POSITIVE);
    let reshaped =
        lean.signum() * (backward.reshaped_loss - forward.reshaped_loss) / decisive_ratio(pair.rows());
    let strength = if held_out.is_finite() && reshaped > 0.0 { held_out.min(reshaped) } else { 0.0 };
    Comparison {
        lean,
        strength,
        models: assessments.into_iter().map(|assessment| assessment.score).collect(),
    }
}
