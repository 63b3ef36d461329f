//! Ways to mix two latents that a design cannot rule out.

use libm::{log, sincos};

use super::Loophole;
use crate::graph::{Design, InterventionKind};
use crate::simulate::WorldTruth;
use crate::simulate::world::{CausalModel, Influence, TAIL_START, Told};

/// In nats: above the error of the numerical Jacobian, and far below that of a wrong construction.
const TOLERANCE: f64 = 1e-6;
const RELATIVE_STEP: f64 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Construction {
    pub cause: Loophole,
    pub motion: Motion,
    pub pair: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Motion {
    /// Mixes a parent into a child that has no children of its own.
    Shear,
    /// Rotates the normal scores of two latents without edges.
    Rotation,
    /// The same, by an angle that fades to nothing before the tails begin.
    Swirl,
}

/// An unmixing with mechanisms of its own, which keep to the design.
pub(super) struct Solution<'a> {
    construction: Construction,
    amount: f64,
    truth: &'a CausalModel,
    model: CausalModel,
}

impl Construction {
    /// Those that work whatever the mechanisms are and, given the truth, those that are seen to work for it.
    pub fn all(design: &Design, truth: Option<&WorldTruth>) -> Vec<Self> {
        let count = design.graph.names().len();
        let pairs = (0..count).flat_map(|b| (0..count).map(move |a| [a, b]));
        let mut found: Vec<Self> = pairs.filter_map(|pair| Self::of_pair(design, truth, pair)).collect();
        if truth.is_some_and(|truth| truth.told == Told::Nothing) && !design.interventions.is_empty() {
            for construction in found.iter_mut().filter(|found| found.motion != Motion::Swirl) {
                construction.cause = Loophole::UnknownTargets;
            }
        }
        found
    }

    fn of_pair(design: &Design, truth: Option<&WorldTruth>, pair: [usize; 2]) -> Option<Self> {
        let (graph, [a, b]) = (&design.graph, pair);
        let on = |node| design.interventions.values().filter(move |target| target.nodes.contains(&node));
        let is_untargeted = |node| on(node).next().is_none();
        let is_isolated = |node| graph.parents(node).is_empty() && graph.is_leaf(node);
        let made = |cause, motion| Self { cause, motion, pair };

        if graph.parents(b).contains(&a) && graph.is_leaf(b) {
            let cause = if is_untargeted(b) { Loophole::UntargetedChild } else { Loophole::ImperfectOnly };
            let keeps_parents = on(b).all(|target| target.kind == InterventionKind::Imperfect);
            return keeps_parents.then(|| made(cause, Motion::Shear));
        }
        if a >= b || !is_isolated(a) || !is_isolated(b) {
            return None;
        }
        if is_untargeted(a) && is_untargeted(b) {
            return Some(made(Loophole::UntargetedPair, Motion::Rotation));
        }
        let rotation = on(a).eq(on(b)).then(|| made(Loophole::SharedTargets, Motion::Rotation));
        let mut candidates = rotation.into_iter().chain([made(Loophole::NoDiscrepancy, Motion::Swirl)]);
        truth.and_then(|truth| candidates.find(|candidate| candidate.works_for(truth)))
    }

    /// The latents that it changes.
    pub fn moved(&self) -> &[usize] {
        if self.motion == Motion::Shear { &self.pair[1..] } else { &self.pair }
    }

    /// The far end of its slider.
    pub fn limit(&self) -> f64 {
        match self.motion {
            Motion::Shear => 2.0,
            Motion::Rotation => 45.0,
            Motion::Swirl => 360.0,
        }
    }

    pub fn at<'a>(&self, amount: f64, truth: &'a CausalModel) -> Solution<'a> {
        let [a, b] = self.pair;
        let mut solution = Solution { construction: *self, amount, truth, model: truth.clone() };
        let slope = solution.shear();
        for mechanisms in &mut solution.model.mechanisms {
            match self.motion {
                Motion::Shear => {
                    mechanisms[b].influences.push(Influence { parent: a, slope, ..Influence::default() })
                }
                Motion::Rotation => {
                    [mechanisms[a].shift, mechanisms[b].shift] =
                        rotated([mechanisms[a].shift, mechanisms[b].shift], amount);
                }
                Motion::Swirl => {}
            }
        }
        solution
    }

    fn works_for(&self, truth: &WorldTruth) -> bool {
        let solution = self.at(self.limit(), &truth.model);
        let environments = (0..truth.model.environments()).cycle();
        truth.typical.iter().zip(environments).all(|(latents, environment)| {
            let change =
                solution.log_density(latents, environment) - truth.model.log_density(latents, environment);
            change.abs() < TOLERANCE
        })
    }
}

impl Solution<'_> {
    /// What this solution recovers where the true latents are these.
    pub fn recover(&self, latents: &[f64]) -> Vec<f64> {
        let [a, b] = self.construction.pair;
        let mut recovered = latents.to_vec();
        [recovered[a], recovered[b]] = self.moved([latents[a], latents[b]]);
        recovered
    }

    /// The density that it gives to these true latents: its mechanisms' times its Jacobian.
    pub fn log_density(&self, latents: &[f64], environment: usize) -> f64 {
        let pair = self.construction.pair.map(|node| latents[node]);
        let [by_a, by_b] = [0, 1].map(|axis| {
            let step = RELATIVE_STEP * (1.0 + pair[axis].abs());
            let [below, above] = [-step, step].map(|step| {
                let mut pair = pair;
                pair[axis] += step;
                self.moved(pair)
            });
            [0, 1].map(|output| (above[output] - below[output]) / (2.0 * step))
        });
        let determinant = by_a[0] * by_b[1] - by_a[1] * by_b[0];
        self.model.log_density(&self.recover(latents), environment) + log(determinant.abs())
    }

    fn moved(&self, pair: [f64; 2]) -> [f64; 2] {
        if self.construction.motion == Motion::Shear {
            return [pair[0], pair[1] + self.shear() * pair[0]];
        }
        let roots = self.construction.pair.map(|node| &self.truth.mechanisms[0][node]);
        let scores = [0, 1].map(|at| roots[at].score(&[], pair[at]));
        let mut degrees = self.amount;
        if self.construction.motion == Motion::Swirl {
            let inside =
                (1.0 - (scores[0] * scores[0] + scores[1] * scores[1]) / (TAIL_START * TAIL_START)).max(0.0);
            degrees *= inside * inside * inside;
        }
        let scores = rotated(scores, degrees);
        [0, 1].map(|at| roots[at].respond(&[], scores[at]))
    }

    /// The parent's weight in the child. It goes against the edge, where it does the most harm.
    fn shear(&self) -> f64 {
        let [parent, child] = self.construction.pair;
        let edge = self.truth.mechanisms[0][child].influences.iter().find(|edge| edge.parent == parent);
        edge.map_or(0.0, |edge| -self.amount * (edge.slope + edge.bend).signum())
    }
}

fn rotated([x, y]: [f64; 2], degrees: f64) -> [f64; 2] {
    let (sin, cos) = sincos(degrees.to_radians());
    [cos * x - sin * y, sin * x + cos * y]
}
