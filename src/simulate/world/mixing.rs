//! Invertible maps from latents to observations, with their Jacobians.

use libm::{exp, log, sincos, tanh};
use nalgebra::DMatrix;
use rand::RngExt;

use super::MixingFamily;
use crate::random::{Stream, normal};
use crate::stats::Scale;

/// The published protocol redraws a matrix until its determinant is this large.
const MIN_DETERMINANT: f64 = 0.1;
const LEAK: f64 = 0.1;
/// Radians per standard deviation of distance from the centre.
const TWIST: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Mixing(Vec<Layer>);

#[derive(Clone, Debug)]
enum Layer {
    Standardise(Vec<Scale>),
    Matrix {
        rows: Vec<Vec<f64>>,
        log_determinant: f64,
    },
    LeakyTanh,
    /// For each later coordinate, the weights on the first half that set its shift and its stretch.
    Coupling(Vec<[Vec<f64>; 2]>),
    Swirl,
}

impl Mixing {
    /// `scales` are the latents', so that a layer bends them where they lie.
    pub(super) fn draw(family: MixingFamily, depth: u32, scales: Vec<Scale>, random: &mut Stream) -> Self {
        let size = scales.len();
        let mut layers = match family {
            MixingFamily::Linear => return Self(vec![Layer::invertible(size, false, random)]),
            MixingFamily::Tanh => Vec::new(),
            MixingFamily::Coupling | MixingFamily::Swirl => vec![Layer::Standardise(scales)],
        };
        for _ in 0..depth {
            layers.extend(match family {
                MixingFamily::Coupling => [Layer::rotation(size, random), Layer::coupling(size, random)],
                MixingFamily::Swirl => [Layer::rotation(size, random), Layer::Swirl],
                _ => [Layer::invertible(size, true, random), Layer::LeakyTanh],
            });
        }
        Self(layers)
    }

    /// As `[variable][latent]`, if the mixing is linear.
    pub fn matrix(&self) -> Option<DMatrix<f64>> {
        let [Layer::Matrix { rows, .. }] = &self.0[..] else { return None };
        Some(DMatrix::from_row_slice(rows.len(), rows.len(), &rows.concat()))
    }

    /// Turns latents into observations, and gives log |det ∂observations/∂latents|.
    pub fn apply(&self, point: &mut [f64]) -> f64 {
        self.0.iter().map(|layer| layer.apply(point)).sum()
    }
}

impl Layer {
    fn invertible(size: usize, first_try_is_uniform: bool, random: &mut Stream) -> Self {
        let mut is_uniform = first_try_is_uniform;
        loop {
            let mut entry = || if is_uniform { random.random() } else { normal(random) };
            let rows: Vec<Vec<f64>> = (0..size).map(|_| (0..size).map(|_| entry()).collect()).collect();
            let volume = determinant(&rows).abs();
            if volume >= MIN_DETERMINANT {
                return Self::Matrix { rows, log_determinant: log(volume) };
            }
            is_uniform = false;
        }
    }

    /// Gram–Schmidt on normal rows.
    fn rotation(size: usize, random: &mut Stream) -> Self {
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for _ in 0..size {
            let mut row: Vec<f64> = (0..size).map(|_| normal(random)).collect();
            for earlier in &rows {
                let overlap = dot(&row, earlier);
                row.iter_mut().zip(earlier).for_each(|(entry, other)| *entry -= overlap * other);
            }
            let length = dot(&row, &row).sqrt();
            rows.push(row.iter().map(|entry| entry / length).collect());
        }
        // A mirror would make the next swirl undo the last.
        if determinant(&rows) < 0.0 {
            rows.swap(0, 1);
        }
        Self::Matrix { rows, log_determinant: 0.0 }
    }

    fn coupling(size: usize, random: &mut Stream) -> Self {
        let kept = size / 2;
        let mut weights = || {
            let direction: Vec<f64> = (0..kept).map(|_| normal(random)).collect();
            let length = dot(&direction, &direction).sqrt();
            direction.iter().map(|weight| weight / length).collect()
        };
        Self::Coupling((kept..size).map(|_| [weights(), weights()]).collect())
    }

    fn apply(&self, point: &mut [f64]) -> f64 {
        let mut log_volume = 0.0;
        match self {
            Self::Standardise(scales) => {
                for (value, scale) in point.iter_mut().zip(scales) {
                    *value = scale.standardise(*value);
                    log_volume -= log(scale.spread);
                }
            }
            Self::Matrix { rows, log_determinant } => {
                let input = point.to_vec();
                point.iter_mut().zip(rows).for_each(|(value, row)| *value = dot(row, &input));
                log_volume = *log_determinant;
            }
            Self::LeakyTanh => {
                for value in point {
                    let squashed = tanh(*value);
                    *value = squashed + LEAK * *value;
                    log_volume += log(1.0 - squashed * squashed + LEAK);
                }
            }
            Self::Coupling(weights) => {
                let (kept, moved) = point.split_at_mut(point.len() / 2);
                for (value, [shift, stretch]) in moved.iter_mut().zip(weights) {
                    let (bend, log_stretch) = (tanh(dot(shift, kept)), 0.5 * tanh(dot(stretch, kept)));
                    *value = *value * exp(log_stretch) + 2.0 * bend * bend - 1.0;
                    log_volume += log_stretch;
                }
            }
            // Each sphere about the centre turns rigidly, so volume is kept.
            Self::Swirl => {
                let (sin, cos) = sincos(TWIST * dot(point, point).sqrt());
                for [a, b] in point.as_chunks_mut().0 {
                    (*a, *b) = (cos * *a - sin * *b, sin * *a + cos * *b);
                }
            }
        }
        log_volume
    }
}

fn determinant(rows: &[Vec<f64>]) -> f64 {
    DMatrix::from_fn(rows.len(), rows.len(), |row, column| rows[row][column]).determinant()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
