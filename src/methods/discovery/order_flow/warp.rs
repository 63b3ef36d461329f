//! The flow's first layer: a learned monotone map of one variable, which tames skew and heavy tails.

use libm::{asinh, exp, log, sinh};

use crate::stats::{Scale, Sorted, standard_deviation};

/// It is fitted to this many quantiles, so that a lone outlier cannot bend it.
const QUANTILES: usize = 128;
/// In nats per row. A milder warp is not worth a second fit of every mechanism.
const LEAST_GAIN: f64 = 0.02;

/// `asinh((x − centre) / width)`, standardised. It is a logarithm where the centre lies beyond the
/// data, a root where it lies within, and a straight line for a large width.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Warp {
    inner: Scale,
    outer: Scale,
}

impl Warp {
    /// The warp under which the values are likeliest to be Gaussian, if it clearly beats none.
    pub fn learn(values: &[f64]) -> Option<Self> {
        let (sorted, rows) = (Sorted::new(values), values.len() as f64);
        let count = QUANTILES.min(values.len());
        let points: Vec<f64> =
            (0..count).map(|at| sorted.quantile((at as f64 + 0.5) / count as f64)).collect();
        let unwarped = log(standard_deviation(&points));
        let (cost, inner) = [(0.0, 0.04, -2.0), (0.5, 0.54, 0.0), (1.0, 0.96, 2.0)]
            .map(|(anchor, near, offset)| {
                let anchor = sorted.quantile(anchor);
                // A narrower warp would gain without limit by stretching the gap around one value.
                descend(&points, anchor, (sorted.quantile(near) - anchor).abs() / 50.0, offset)
            })
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        (unwarped - cost > LEAST_GAIN.max(1.5 * log(rows) / rows)).then(|| {
            let warped: Vec<f64> = values.iter().map(|&value| asinh(inner.standardise(value))).collect();
            Self { inner, outer: Scale::of(&warped) }
        })
    }

    pub fn apply(self, value: f64) -> f64 {
        self.outer.standardise(asinh(self.inner.standardise(value)))
    }

    pub fn undo(self, warped: f64) -> f64 {
        self.inner.restore(sinh(self.outer.restore(warped)))
    }

    pub fn log_slope(self, value: f64) -> f64 {
        -log(libm::hypot(self.inner.spread, value - self.inner.centre) * self.outer.spread)
    }
}

/// A compass search over the log width, and the centre's offset from `anchor` in widths.
fn descend(points: &[f64], anchor: f64, least_width: f64, offset: f64) -> (f64, Scale) {
    let widths = [log(least_width.max(1e-12)), 4.0];
    let try_at = |[log_width, offset]: [f64; 2]| {
        let spread = exp(log_width.clamp(widths[0], widths[1]));
        let inner = Scale { centre: anchor + offset * spread, spread };
        (cost(points, inner), inner)
    };
    let (mut place, mut stride) = ([-1.0, offset], 1.0);
    let mut best = try_at(place);
    for _ in 0..40 {
        let moves = [[stride, 0.0], [-stride, 0.0], [0.0, stride], [0.0, -stride]];
        let mut trials =
            moves.into_iter().map(|[a, b]| [place[0] + a, place[1] + b]).map(|at| (at, try_at(at)));
        match trials.find(|(_, trial)| trial.0 < best.0 - 1e-4) {
            Some(better) => (place, best) = better,
            None if stride < 0.1 => break,
            None => stride /= 2.0,
        }
    }
    best
}

/// The mean negative log-likelihood, up to a constant.
fn cost(points: &[f64], inner: Scale) -> f64 {
    let mut log_slopes = 0.0;
    let warp = |&point: &f64| {
        let scaled = inner.standardise(point);
        let length = (1.0 + scaled * scaled).sqrt();
        log_slopes -= log(length);
        log(scaled.abs() + length).copysign(scaled)
    };
    let warped: Vec<f64> = points.iter().map(warp).collect();
    log(standard_deviation(&warped) * inner.spread) - log_slopes / points.len() as f64
}
