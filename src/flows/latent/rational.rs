//! Rational-quadratic splines (Durkan, Bekasov, Murray and Papamakarios, 2019): 8 bins on ±3, and
//! the identity outside.

use crate::compute::Value;

const BINS: usize = 8;
const REACH: f32 = 3.0;
/// The least share of the range that a bin takes.
const LEAST_BIN: f32 = 1e-3;
/// Bounds the raw numbers softly, so that their exponentials stay in range.
const RAW_BOUND: f32 = 8.0;

/// The raw numbers per lane: the bins' widths and heights, and the slopes at the inner knots.
pub const RAW: usize = 3 * BINS - 1;

/// One spline per lane. Each field has a run of [`BINS`] lanes for it.
pub struct RationalSplines<'t> {
    lefts: Value<'t>,
    widths: Value<'t>,
    bottoms: Value<'t>,
    heights: Value<'t>,
    slopes: [Value<'t>; 2],
}

/// The bin that each lane falls into.
struct Bin<'t> {
    left: Value<'t>,
    width: Value<'t>,
    bottom: Value<'t>,
    height: Value<'t>,
    slopes: [Value<'t>; 2],
}

impl<'t> RationalSplines<'t> {
    /// Zeros give the identity.
    pub fn new(raw: Value<'t>) -> Self {
        let (raw, lanes) = ((raw * RAW_BOUND.recip()).tanh() * RAW_BOUND, raw.width() / RAW * BINS);
        let part = |first: usize, bins: std::ops::Range<usize>| {
            let source = |lane: usize| {
                bins.contains(&(lane % BINS)).then(|| lane / BINS * RAW + first + lane % BINS - bins.start)
            };
            raw.gather(lanes, source).exp()
        };
        let [widths, heights] = [0, BINS].map(|first| {
            let weights = part(first, 0..BINS);
            let shares = weights / weights.sum_groups(BINS).repeat(BINS);
            (shares * (1.0 - BINS as f32 * LEAST_BIN) + LEAST_BIN) * (2.0 * REACH)
        });
        let [lefts, bottoms] =
            [widths, heights].map(|sizes| sizes.gather(lanes, |lane| lane / BINS * BINS..lane) - REACH);
        Self {
            lefts,
            widths,
            bottoms,
            heights,
            slopes: [part(2 * BINS, 1..BINS), part(2 * BINS, 0..BINS - 1)],
        }
    }

    /// Each lane's value and log slope.
    pub fn apply(&self, input: Value<'t>) -> (Value<'t>, Value<'t>) {
        let inside = input.clamp(REACH);
        let Bin { left, width, bottom, height, slopes: [start, end] } = self.bin(inside, self.lefts);
        let (chord, t) = (height / width, (inside - left) / width);
        let (rest, between) = (-t + 1.0, t - t * t);
        let denominator = chord + (start + end - chord * 2.0) * between;
        let output = bottom + height * (chord * t * t + start * between) / denominator;
        let slope = chord * chord * (end * t * t + chord * between * 2.0 + start * rest * rest)
            / (denominator * denominator);
        (output + (input - inside), slope.ln())
    }

    pub fn invert(&self, output: Value<'t>) -> Value<'t> {
        let inside = output.clamp(REACH);
        let Bin { left, width, bottom, height, slopes: [start, end] } = self.bin(inside, self.bottoms);
        let (chord, rise) = (height / width, inside - bottom);
        let bend = rise * (start + end - chord * 2.0);
        let (a, b, c) = (height * (chord - start) + bend, height * start - bend, chord * rise);
        let root = (((b * b + a * c * 4.0).abs() + 1e-30).ln() * 0.5).exp();
        left + width * c * 2.0 / (b + root) + (output - inside)
    }

    /// Picks by a 0/1 mask, so that no lookup is needed. `starts` are where the bins start.
    fn bin(&self, value: Value<'t>, starts: Value<'t>) -> Bin<'t> {
        let lanes = starts.width();
        let is_past = starts.filled(1.0).gate(value.repeat(BINS) - starts, 0.0);
        let is_first = starts.filled(1.0).gather(lanes, |lane| (lane % BINS == 0).then_some(0));
        let is_reached = is_first + is_past.gather(lanes, |lane| (lane % BINS > 0).then_some(lane));
        let mask = is_reached - is_past.gather(lanes, |lane| (lane % BINS < BINS - 1).then_some(lane + 1));
        let pick = |values: Value<'t>| (mask * values).sum_groups(BINS);
        let [left, width, bottom, height] = [self.lefts, self.widths, self.bottoms, self.heights].map(pick);
        Bin { left, width, bottom, height, slopes: self.slopes.map(pick) }
    }
}
