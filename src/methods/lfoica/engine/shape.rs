//! One source's distribution: a mixture of Gaussians, whose characteristic function has a closed form.

use std::f64::consts::{PI, SQRT_2};

use libm::{cos, erfc, exp, hypot, log, sin};

use crate::stats::order;

/// The prior pulls a shape towards the nearest of these. With only the first, two flat sources would
/// cost so much that a fit would rather merge them.
const ANCHORS: [[[f64; 3]; 3]; 5] = [
    NEAR_GAUSSIAN,
    PEAKED,
    FLAT,
    [[0.3, 0.1, -0.6], [0.4, -0.7, -1.2], [-0.7, 1.4, 0.1]],
    [[0.3, -0.1, -0.6], [-0.7, -1.4, 0.1], [0.4, 0.7, -1.2]],
];
const PEAKED: [[f64; 3]; 3] = [[0.0, 0.0, -0.8], [0.0, -0.3, -0.225], [0.0, 0.3, 0.35]];
const FLAT: [[f64; 3]; 3] = [[-0.4, 0.0, -0.7], [0.2, -1.0, -0.85], [0.2, 1.0, -0.85]];
const NEAR_GAUSSIAN: [[f64; 3]; 3] = [[0.0, 0.0, -0.25], [0.0, -0.3, -0.05], [0.0, 0.3, 0.05]];
/// A wide and a narrow component, for long tails and sharp peaks.
const EXTRAS: [[f64; 3]; 2] = [[-3.5, 0.0, 0.9], [-1.5, 0.0, -1.5]];
/// Laplace is at 0.2 by the measure of [`Shape::is_near_gaussian`].
const GAUSSIAN_GAP: f64 = 0.04;
/// Fine enough that a density repeats only every 30 standard deviations.
const FREQUENCY_STEP: f64 = 0.2;

/// Each component's logit, mean and log standard deviation.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub Vec<[f64; 3]>);

#[derive(Clone, Copy)]
pub struct Component {
    pub weight: f64,
    pub mean: f64,
    pub variance: f64,
}

impl Default for Shape {
    fn default() -> Self {
        Self(PEAKED.to_vec())
    }
}

impl Shape {
    pub fn flat() -> Self {
        Self(FLAT.to_vec())
    }

    pub fn near_gaussian() -> Self {
        Self(NEAR_GAUSSIAN.to_vec())
    }

    /// The prior's centre for each of its numbers. Only a sensor's noise is expected to be Gaussian.
    pub fn anchors(&self, is_sensor: bool) -> Vec<f64> {
        let own = self.0.as_flattened();
        let distances =
            ANCHORS.map(|anchor| anchor.as_flattened().iter().zip(own).map(|(a, b)| (a - b).powi(2)).sum());
        let first = usize::from(!is_sensor);
        let mut anchors =
            [ANCHORS[first + order(&distances[first..])[0]].as_flattened(), EXTRAS.as_flattened()].concat();
        anchors.truncate(own.len());
        anchors
    }

    pub fn is_rich(&self) -> bool {
        self.0.len() > PEAKED.len()
    }

    pub fn enrich(&mut self) {
        if !self.is_rich() {
            self.0.extend(EXTRAS);
        }
    }

    pub fn components(&self) -> Vec<Component> {
        let top = self.0.iter().fold(f64::MIN, |top, [logit, ..]| top.max(*logit));
        let total: f64 = self.0.iter().map(|[logit, ..]| exp(logit - top)).sum();
        let component = |&[logit, mean, log_spread]: &[f64; 3]| Component {
            weight: exp(logit - top) / total,
            mean,
            variance: exp(2.0 * log_spread.clamp(-10.0, 5.0)),
        };
        self.0.iter().map(component).collect()
    }

    pub fn mean(&self) -> f64 {
        self.components().iter().map(|part| part.weight * part.mean).sum()
    }

    pub fn spread(&self) -> f64 {
        let centre = self.mean();
        let share = |part: &Component| part.weight * (part.variance + (part.mean - centre).powi(2));
        self.components().iter().map(share).sum::<f64>().sqrt()
    }

    pub fn leans_left(&self) -> bool {
        let moment =
            |part: &Component| part.weight * part.mean * (part.mean * part.mean + 3.0 * part.variance);
        self.standardised().components().iter().map(moment).sum::<f64>() < 0.0
    }

    /// The shape of `(source − centre) · factor`.
    pub fn moved(&self, centre: f64, factor: f64) -> Self {
        let shift = log(factor.abs());
        Self(
            self.0
                .iter()
                .map(|[logit, mean, size]| [*logit, (mean - centre) * factor, size + shift])
                .collect(),
        )
    }

    pub fn standardised(&self) -> Self {
        self.moved(self.mean(), 1.0 / self.spread())
    }

    /// By Fourier inversion. Past the frequency `reach` the data say nothing, so there the characteristic
    /// function may only fade. Otherwise three components would draw a uniform source with three peaks.
    pub fn densities(&self, grid: &[f64], reach: f64) -> Vec<f64> {
        let (components, mut densities, mut ceiling) = (self.components(), vec![0.0; grid.len()], 1.0);
        for t in (0..100).map(|step| (f64::from(step) + 0.5) * FREQUENCY_STEP) {
            let [real, imaginary] = characteristic(&components, t);
            let (size, phase) = (hypot(real, imaginary), libm::atan2(imaginary, real));
            ceiling = if t > reach { size.min(ceiling) } else { size };
            for (density, at) in densities.iter_mut().zip(grid) {
                *density += FREQUENCY_STEP / PI * ceiling * cos(phase - t * at);
            }
        }
        densities.into_iter().map(|density| density.max(0.0)).collect()
    }

    /// The value with as much below it as a standard normal has below `score`.
    pub fn quantile_at_score(&self, score: f64) -> f64 {
        let (components, normal_share) = (self.components(), |score: f64| erfc(-score / SQRT_2));
        let share = |at: f64| {
            components
                .iter()
                .map(|part| part.weight * normal_share((at - part.mean) / part.variance.sqrt()))
                .sum::<f64>()
        };
        let halve =
            |(at, reach): (f64, f64), _| (at + reach.copysign(normal_share(score) - share(at)), 0.5 * reach);
        (0..24).fold((self.mean(), 16.0 * self.spread()), halve).0
    }

    /// Whether its characteristic function stays close to that of a Gaussian with the same variance.
    pub fn is_near_gaussian(&self) -> bool {
        let components = self.standardised().components();
        (1..=6).map(|step| 0.5 * f64::from(step)).all(|t| {
            let [real, imaginary] = characteristic(&components, t);
            hypot(real - exp(-0.5 * t * t), imaginary) < GAUSSIAN_GAP
        })
    }

    /// Turns a uniform draw, which picks the component, and a standard normal one into a value.
    pub fn sampler(&self) -> impl Fn(f64, f64) -> f64 + use<> {
        let components = self.components();
        move |mut uniform, normal| {
            let is_picked = |part: &&Component| {
                uniform -= part.weight;
                uniform < 0.0
            };
            let part = components.iter().find(is_picked).unwrap_or(&components[0]);
            part.mean + part.variance.sqrt() * normal
        }
    }
}

/// The real and imaginary parts of the characteristic function.
fn characteristic(components: &[Component], t: f64) -> [f64; 2] {
    let term = |part: &Component, wave: fn(f64) -> f64| {
        part.weight * exp(-0.5 * part.variance * t * t) * wave(part.mean * t)
    };
    [cos, sin].map(|wave| components.iter().map(|part| term(part, wave)).sum())
}
