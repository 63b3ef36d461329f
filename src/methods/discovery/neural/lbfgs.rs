//! L-BFGS for a smooth function plus an L1 penalty, one orthant at a time (Andrew and Gao, 2007).
//! The caller evaluates the function, so that it can wait for a GPU or pause in between.

use std::collections::VecDeque;

use ndarray::{Array1, Zip};

const MEMORY: usize = 10;
const MOST_HALVINGS: u32 = 25;
/// It ends once this many iterations together gain less than [`LEAST_GAIN`] of the value.
const PATIENCE: usize = 10;
const LEAST_GAIN: f64 = 3e-5;

type Vector = Array1<f64>;

pub struct Lbfgs {
    /// Each coordinate's L1 penalty.
    l1: Vector,
    /// The best point so far.
    pub point: Vector,
    /// The objective at each accepted point.
    values: Vec<f64>,
    /// Of the smooth part.
    gradient: Vector,
    /// The shortest subgradient of the whole.
    steepest: Vector,
    /// Recent moves, the change in gradient over each, and their inner product.
    history: VecDeque<(Vector, Vector, f64)>,
    step: Vector,
    halvings: u32,
    trial: Option<Vector>,
}

impl Lbfgs {
    pub fn new(start: Vector, l1: Vector) -> Self {
        let zeros = Vector::zeros(start.len());
        Self {
            l1,
            trial: Some(start.clone()),
            point: start,
            values: Vec::new(),
            gradient: zeros.clone(),
            steepest: zeros.clone(),
            history: VecDeque::new(),
            step: zeros,
            halvings: 0,
        }
    }

    /// Where the smooth part is wanted next. There is none once it has converged.
    pub fn trial(&self) -> Option<&[f64]> {
        self.trial.as_ref()?.as_slice()
    }

    /// Takes the smooth part's value and gradient at the trial point, and says whether it moved there.
    pub fn observe(&mut self, smooth: f64, gradient: Vector) -> bool {
        let Some(trial) = self.trial.take() else { return false };
        let (value, moved) = (smooth + self.l1.dot(&trial.mapv(f64::abs)), &trial - &self.point);
        // A NaN fails this test too.
        if self.values.last().is_none_or(|last| value < last + 1e-4 * self.steepest.dot(&moved)) {
            let change = &gradient - &self.gradient;
            let curvature = moved.dot(&change);
            if curvature > 0.0 {
                self.history.push_front((moved, change, curvature));
                self.history.truncate(MEMORY);
            }
            (self.point, self.gradient, self.halvings) = (trial, gradient, 0);
            self.values.push(value);
            if self
                .values
                .iter()
                .nth_back(PATIENCE)
                .is_some_and(|earlier| earlier - value < LEAST_GAIN * value.abs())
            {
                return true;
            }
            self.aim();
        } else if self.halvings < MOST_HALVINGS {
            self.halvings += 1;
            self.step *= 0.5;
        } else {
            return false;
        }
        let within_orthant = |&at: &f64, &step: &f64, &l1: &f64, &slope: &f64| {
            let side = if at == 0.0 { -slope } else { at };
            if l1 > 0.0 && (at + step) * side <= 0.0 { 0.0 } else { at + step }
        };
        self.trial = Some(
            Zip::from(&self.point)
                .and(&self.step)
                .and(&self.l1)
                .and(&self.steepest)
                .map_collect(within_orthant),
        );
        self.halvings == 0
    }

    /// The two-loop recursion, on the coordinates that the penalty does not hold at zero.
    fn aim(&mut self) {
        let shortest = |&at: &f64, &slope: &f64, &l1: &f64| {
            if at == 0.0 { slope - slope.clamp(-l1, l1) } else { slope + l1.copysign(at) }
        };
        self.steepest = Zip::from(&self.point).and(&self.gradient).and(&self.l1).map_collect(shortest);
        let is_free = self.steepest.mapv(|slope| f64::from(u8::from(slope != 0.0)));
        let history: Vec<_> = self
            .history
            .iter()
            .map(|(moved, change, curvature)| (moved, change * &is_free, curvature))
            .collect();

        let (mut step, mut shares) = (-&self.steepest, Vec::new());
        for (moved, change, curvature) in &history {
            let share = moved.dot(&step) / *curvature;
            step.scaled_add(-share, change);
            shares.push(share);
        }
        step *= history.first().map_or(1.0 / step.dot(&step).sqrt().max(1.0), |(_, change, curvature)| {
            *curvature / change.dot(change)
        });
        for ((moved, change, curvature), share) in history.iter().zip(shares).rev() {
            let correction = share - change.dot(&step) / *curvature;
            step.scaled_add(correction, moved);
        }
        self.step = step * &is_free;
    }
}
