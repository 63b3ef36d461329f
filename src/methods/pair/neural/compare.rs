//! Compares the trained flows.

use ndarray::ArrayView2;

use super::stack::Stack;
use crate::flows::PairFlow;
use crate::methods::pair::sample::Pair;
use crate::methods::pair::verdict::{Comparison, ModelScore};
use crate::stats::{Entropies, RankCosines, dependence, mean, standard_deviation};

pub fn compare(pair: &Pair, stacks: &[Stack], points: ArrayView2<f32>) -> Comparison {
    let mut held = vec![];
    let mut models: Vec<ModelScore> = stacks.iter().map(|stack| {
        let out = stack.flow.to_noise(stack.trainer.parameters(), points).mapv(f64::from);
        let c = |i: usize| out.column(i).to_vec();
        let losses = c(PairFlow::LOSS)[stack.held_out.clone()].to_vec();
        let (a, b) = (Entropies::of(&c(0)), Entropies::of(&c(1)));
        let m = ModelScore { cause: stack.fixed_cause().map(|c| pair.names[c].clone()), loss: mean(&losses), residual_dependence: dependence(&RankCosines::of(&c(0)), &RankCosines::of(&c(1))), debug: vec![a.free + b.free + mean(&c(PairFlow::LOG_SCALE)), a.best() + b.best() + mean(&c(PairFlow::LOG_SCALE)), mean(&c(PairFlow::LOSS))] };
        held.push(losses);
        m
    }).collect();
    let d: Vec<f64> = held[1].iter().zip(&held[0]).map(|(a, b)| a - b).collect();
    let t = mean(&d) / standard_deviation(&d) * (d.len() as f64).sqrt();
    models[0].debug.push(t);
    Comparison { lean: t / 2.0, models }
}
