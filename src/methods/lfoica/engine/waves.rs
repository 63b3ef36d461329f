//! A model's characteristic function at the sketch's frequencies, and its derivatives.

use std::ops::{AddAssign, Mul};

use wide::f32x4;

use super::lanes::{self, Lanes};
use super::{Model, Residuals, Shape, Sketch};

/// Four complex numbers.
#[derive(Clone, Copy, Default)]
struct Complex(f32x4, f32x4);

/// One source at each frequency w.
struct Source {
    /// t = a·w, for its column a.
    arguments: Lanes,
    /// Each component's weight, mean and variance, with its terms weight·exp(i·mean·t − variance·t²/2).
    components: Vec<([f32; 3], Vec<Complex>)>,
    /// The sum of the terms.
    values: Vec<Complex>,
}

pub struct Waves<'a> {
    sketch: &'a Sketch,
    model: &'a Model,
    /// exp(i·w·shift)
    shift: Vec<Complex>,
    sources: Vec<Source>,
}

impl<'a> Waves<'a> {
    pub fn new(sketch: &'a Sketch, model: &'a Model, count: usize) -> Self {
        let mut sources = Vec::new();
        for column in model.mixing().as_slice().chunks(sketch.size()) {
            sources.push(Source::new(model.shape(sources.len()), sketch.phases(column, count)));
        }
        let turn = |&phase: &f32x4| {
            let (cosine, sine) = lanes::cos_sin(phase);
            Complex(cosine, sine)
        };
        Self { sketch, model, shift: sketch.phases(&model.shift, count).iter().map(turn).collect(), sources }
    }

    /// The model's values less the data's: the real parts and the imaginary ones.
    pub fn differences(&self) -> [Lanes; 2] {
        let mut whole = self.constant(self.kept());
        multiply(&mut whole, &self.shift);
        self.sources.iter().for_each(|source| multiply(&mut whole, &source.values));
        let mut parts = split(&whole);
        parts
            .iter_mut()
            .zip(&self.sketch.values)
            .for_each(|(part, seen)| lanes::add_scaled(part, seen, -1.0));
        parts
    }

    /// For both parts, a row of derivatives for each of the model's parameters, then the differences.
    pub fn derivatives(&self) -> [Vec<Lanes>; 2] {
        let (model, size) = (self.model, self.sketch.size());
        // The other sources' product comes from both ends, since dividing by a value near 0 would blow up.
        let (mut befores, mut whole, mut after) =
            (Vec::new(), self.shift.clone(), self.constant(self.kept()));
        for source in &self.sources {
            befores.push(whole.clone());
            multiply(&mut whole, &source.values);
        }
        let mut rows = vec![self.constant(0.0); model.parameters().len() - model.shift.len() - 1];
        let entries =
            Residuals(&|values| model.structure.mixing(values).data.into()).derivatives(&model.values);
        while let Some(mut others) = befores.pop() {
            let (index, source) = (befores.len(), &self.sources[befores.len()]);
            multiply(&mut others, &after);
            multiply(&mut after, &source.values);
            let earlier = model.shapes[..index % model.shapes.len()].iter().map(|shape| 3 * shape.0.len());
            let slopes =
                source.differentiate(&others, &mut rows[model.values.len() + earlier.sum::<usize>()..]);
            for (row, entries) in rows.iter_mut().zip(&entries[..model.values.len()]) {
                for (variable, along) in self.sketch.frequencies.iter().enumerate() {
                    let rate = lanes::get(entries, index * size + variable);
                    for at in 0..if rate.abs() > 1e-9 { row.len() } else { 0 } {
                        row[at] += slopes[at] * (along[at] * rate);
                    }
                }
            }
        }
        for along in &self.sketch.frequencies[..model.shift.len()] {
            let rate = |at: usize| whole[at] * Complex(f32x4::ZERO, along[at] * self.kept() as f32);
            rows.push((0..whole.len()).map(rate).collect());
        }
        multiply(&mut whole, &self.constant(-self.sketch.scatter.far_share));
        rows.push(whole);

        let (mut reals, mut imaginaries) = (Vec::new(), Vec::new());
        for [real, imaginary] in rows.iter().map(|row| split(row)).chain([self.differences()]) {
            reals.push(real);
            imaginaries.push(imaginary);
        }
        [reals, imaginaries]
    }

    /// Outliers are spread so wide that they only dilute the characteristic function.
    fn kept(&self) -> f64 {
        1.0 - self.sketch.scatter.far_share * self.model.stray
    }

    fn constant(&self, value: f64) -> Vec<Complex> {
        vec![Complex(f32x4::splat(value as f32), f32x4::ZERO); self.shift.len()]
    }
}

fn multiply(products: &mut [Complex], factors: &[Complex]) {
    for at in 0..products.len() {
        products[at] = products[at] * factors[at];
    }
}

fn split(values: &[Complex]) -> [Lanes; 2] {
    [values.iter().map(|value| value.0).collect(), values.iter().map(|value| value.1).collect()]
}

impl Source {
    fn new(shape: &Shape, arguments: Lanes) -> Self {
        let (mut values, mut components) = (vec![Complex::default(); arguments.len()], Vec::new());
        for part in shape.components() {
            let [weight, mean, variance] =
                [part.weight, part.mean, part.variance].map(|number| number as f32);
            let term = |&t: &f32x4| {
                let exponent = t * t * (-0.5 * variance);
                // An exact 0 keeps products out of the slow subnormal range.
                let height =
                    exponent.simd_gt(f32x4::splat(-16.0)) & exponent.fast_max(f32x4::splat(-16.0)).exp();
                let (cosine, sine) = lanes::cos_sin(t * mean);
                Complex(cosine, sine) * (height * weight)
            };
            let terms: Vec<Complex> = arguments.iter().map(term).collect();
            values.iter_mut().zip(&terms).for_each(|(value, &term)| *value += term);
            components.push(([weight, mean, variance], terms));
        }
        Self { arguments, components, values }
    }

    /// Adds the derivatives by its shape's numbers to `rows`, and gives that by t, each times `others`.
    fn differentiate(&self, others: &[Complex], rows: &mut [Vec<Complex>]) -> Vec<Complex> {
        let mut slopes = vec![Complex::default(); others.len()];
        for (&([weight, mean, variance], ref terms), [by_logit, by_mean, by_spread]) in
            self.components.iter().zip(rows.as_chunks_mut().0)
        {
            for (at, &t) in self.arguments.iter().enumerate() {
                let term = terms[at] * others[at];
                slopes[at] += term * Complex(t * -variance, f32x4::splat(mean));
                by_logit[at] += term;
                by_logit[at] += self.values[at] * others[at] * f32x4::splat(-weight);
                by_mean[at] += Complex(-term.1, term.0) * t;
                by_spread[at] += term * (t * t * -variance);
            }
        }
        slopes
    }
}

impl Mul for Complex {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0 - self.1 * other.1, self.0 * other.1 + self.1 * other.0)
    }
}

impl Mul<f32x4> for Complex {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32x4) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl AddAssign for Complex {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1);
    }
}
