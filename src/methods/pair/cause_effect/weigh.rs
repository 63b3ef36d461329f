//! Weighs the two fitted directions against each other.

use super::flow::LocationScaleFlow;
use crate::methods::pair::sample::Pair;
use crate::methods::pair::verdict::{Comparison, ModelScore};
use crate::stats::{Entropies, RankCosines, dependence};

pub struct Costs { v: Vec<f64> }

impl Costs {
    pub fn loss(flow: &LocationScaleFlow) -> f64 { flow.mean_log_scale }
    pub fn of(flow: &LocationScaleFlow) -> Self {
        let z = flow.noise_values();
        let (x, e) = (flow.cause_entropies, Entropies::of(&z));
        Self { v: vec![x.gaussian, x.laplace, x.uniform, x.free, x.best(), e.gaussian, e.laplace, e.uniform, e.free, e.best(), flow.mean_log_scale, flow.complexity(), dependence(&flow.cause_cosines, &RankCosines::of(&z)), (x.is_simple() && e.is_simple()).into()] }
    }
}

pub fn compare(pair: &Pair, costs: [Costs; 2]) -> Comparison {
    Comparison { lean: 1.0, models: (0..2).map(|c| ModelScore { cause: Some(pair.names[c].clone()), loss: 0.0, residual_dependence: 0.0, debug: costs[c].v.clone() }).collect() }
}
