//! The distribution of the latents in every environment.

use libm::exp;
use rand::RngExt;

use super::{Change, Influence, Mechanism, Noise, World, WorldEnvironment, WorldMechanisms};
use crate::error::Result;
use crate::graph::{Dag, InterventionKind};
use crate::random::{Purpose, Stream, stream};

const SHIFT: f64 = 2.0;

/// Environment 0 is observational, and the others follow in the order of the world's list.
#[derive(Clone, Debug, PartialEq)]
pub struct CausalModel {
    order: Vec<usize>,
    /// As `[environment][latent]`.
    pub mechanisms: Vec<Vec<Mechanism>>,
}

impl CausalModel {
    pub(super) fn draw(world: &World, graph: &Dag, seed: u32) -> Result<Self> {
        let count = graph.names().len();
        let noise = Noise { is_skewed: world.mechanisms == WorldMechanisms::Skewed, has_raised_tail: false };
        let mut random = stream(seed, Purpose::Mechanism);
        let natural = |node| {
            // Every possible edge is drawn, so that adding one leaves the others as they are.
            let mut influences: Vec<_> =
                (0..count).map(|parent| Influence::draw(parent, world, &mut random)).collect();
            influences.retain(|influence| graph.parents(node).contains(&influence.parent));
            Mechanism { influences, shift: 0.0, spread: 1.0, noise }
        };
        let mut mechanisms = vec![(0..count).map(natural).collect::<Vec<_>>()];

        let mut random = stream(seed, Purpose::Interventions);
        let environments = world.interventions();
        for (index, environment) in environments.iter().enumerate() {
            let earlier = environments[..index].iter().filter(|other| other.targets == environment.targets);
            let repeat = earlier.count();
            let mut changed = mechanisms[0].clone();
            for (place, target) in environment.targets.iter().enumerate() {
                intervene(&mut changed[graph.position(target)?], environment, place, repeat, &mut random);
            }
            mechanisms.push(changed);
        }
        Ok(Self { order: graph.order().to_vec(), mechanisms })
    }

    pub fn latents(&self) -> usize {
        self.order.len()
    }

    pub fn environments(&self) -> usize {
        self.mechanisms.len()
    }

    pub fn log_density(&self, latents: &[f64], environment: usize) -> f64 {
        let factors = self.mechanisms[environment].iter().zip(latents);
        factors.map(|(mechanism, &value)| mechanism.log_density(latents, value)).sum()
    }

    /// Endless rows with their environments, which take turns. So more rows extend the same sample.
    pub fn rows(&self, mut random: Stream) -> impl Iterator<Item = (Vec<f64>, usize)> {
        (0..self.environments()).cycle().map(move |environment| {
            let mut latents = vec![0.0; self.latents()];
            for &node in &self.order {
                let mechanism = &self.mechanisms[environment][node];
                latents[node] = mechanism.respond(&latents, mechanism.noise.draw_score(&mut random));
            }
            (latents, environment)
        })
    }
}

/// Changes the target at `place` in its list. `repeat` counts earlier environments with that list.
fn intervene(
    mechanism: &mut Mechanism,
    environment: &WorldEnvironment,
    place: usize,
    repeat: usize,
    random: &mut Stream,
) {
    if environment.kind == InterventionKind::Perfect {
        mechanism.influences.clear();
    }
    let any_shift = random.random_range(-SHIFT..SHIFT);
    match environment.change {
        // All up, then each target down in turn: the first n such shifts of n targets are independent.
        Change::Shift if repeat == place + 1 => mechanism.shift = -SHIFT,
        Change::Shift if repeat <= environment.targets.len() => mechanism.shift = SHIFT,
        Change::Shift => mechanism.shift = any_shift,
        Change::Varied => {
            (mechanism.shift, mechanism.spread) = (any_shift, exp(random.random_range(-0.9..0.6)));
            for influence in &mut mechanism.influences {
                let gain = random.random_range(-1.5..1.5);
                (influence.slope, influence.bend) = (gain * influence.slope, gain * influence.bend);
            }
        }
        Change::Tail => mechanism.noise.has_raised_tail = true,
    }
    mechanism.shift = environment.shifts.as_ref().map_or(mechanism.shift, |shifts| shifts[place]);
    mechanism.spread = environment.spreads.as_ref().map_or(mechanism.spread, |spreads| spreads[place]);
}
