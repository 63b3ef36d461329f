//! A model's characteristic function at the sketch's frequencies, and its derivatives.

use std::ops::{AddAssign, Mul};

use ndarray::{Array2, ArrayViewMut1, s};
use wide::f32x4;

use super::{Model, Residuals, Shape, Sketch};

/// Four complex numbers.
#[derive(Clone, Copy, Default)]
struct Complex(f32x4, f32x4);

/// One source at each frequency w.
struct Source {
    /// t = a·w, for its column a.
    arguments: Vec<f32x4>,
    /// Each component's weight, mean and variance, with its terms weight·exp(i·mean·t − variance·t²/2).
    components: Vec<([f32; 3], Vec<Complex>)>,
    /// The sum of the terms.
    values: Vec<Complex>,
}

pub struct Waves<'a> {
    sketch: &'a Sketch,
    model: &'a Model,
    /// `[variable][vector]`
    frequencies: Vec<Vec<f32x4>>,
    sources: Vec<Source>,
}

impl<'a> Waves<'a> {
    pub fn new(sketch: &'a Sketch, model: &'a Model, count: usize) -> Self {
        let vector = |variable, at| {
            f32x4::from_array(std::array::from_fn(|lane| sketch.frequencies[[variable, 4 * at + lane]]))
        };
        let frequencies: Vec<Vec<f32x4>> = (0..sketch.size())
            .map(|variable| (0..count / 4).map(|at| vector(variable, at)).collect())
            .collect();
        let mixing = model.mixing();
        let source = |index: usize| {
            let mut arguments = vec![f32x4::ZERO; count / 4];
            for (&entry, along) in mixing.column(index).iter().zip(&frequencies) {
                arguments.iter_mut().zip(along).for_each(|(t, &w)| *t += w * entry as f32);
            }
            Source::new(model.shape(index), arguments)
        };
        Self { sketch, model, sources: (0..mixing.ncols()).map(source).collect(), frequencies }
    }

    /// One row: the model's values less the data's.
    pub fn differences(&self) -> Array2<f32> {
        let whole = self.running_products(self.sources.iter()).pop().expect("it starts with one");
        let mut row = Array2::zeros((1, 8 * whole.len()));
        self.write_differences(row.row_mut(0), &whole);
        row
    }

    /// A row of derivatives for each of the model's parameters, then the differences.
    pub fn derivatives(&self) -> Array2<f32> {
        let (model, vectors) = (self.model, self.frequencies[0].len());
        // The other sources' product comes from both ends, since dividing by a value near 0 would blow up.
        let before = self.running_products(self.sources.iter());
        let after = self.running_products(self.sources.iter().rev());
        let mut rows = vec![vec![Complex::default(); vectors]; model.parameters().len()];
        let entries =
            Residuals(&|values| model.structure.mixing(values).as_slice().to_vec()).jacobian(&model.values);
        for (index, source) in self.sources.iter().enumerate() {
            let others = before[index].iter().zip(&after[self.sources.len() - 1 - index]);
            let others: Vec<Complex> = others.map(|(&a, &b)| a * b * f32x4::splat(self.kept())).collect();
            let earlier = model.shapes[..index % model.shapes.len()].iter().map(|shape| 3 * shape.0.len());
            let slopes =
                source.differentiate(&others, &mut rows[model.values.len() + earlier.sum::<usize>()..]);
            for (variable, along) in self.frequencies.iter().enumerate() {
                let moves = entries.row(index * self.frequencies.len() + variable);
                for (row, &rate) in rows.iter_mut().zip(&moves).filter(|(_, rate)| rate.abs() > 1e-9) {
                    for ((total, &slope), &w) in row.iter_mut().zip(&slopes).zip(along) {
                        *total += slope * (w * rate as f32);
                    }
                }
            }
        }
        let (whole, far_share) = (&before[self.sources.len()], self.sketch.scatter.far_share as f32);
        *rows.last_mut().expect("the stray share") =
            whole.iter().map(|&value| value * f32x4::splat(-far_share)).collect();

        let mut table = Array2::zeros((rows.len() + 1, 8 * vectors));
        rows.iter().zip(table.rows_mut()).for_each(|(row, slot)| write(slot, row));
        self.write_differences(table.row_mut(rows.len()), whole);
        table
    }

    /// Outliers are spread so wide that they only dilute the characteristic function.
    fn kept(&self) -> f32 {
        (1.0 - self.sketch.scatter.far_share * self.model.stray) as f32
    }

    fn running_products<'s>(&self, sources: impl Iterator<Item = &'s Source>) -> Vec<Vec<Complex>> {
        let mut products = vec![vec![Complex(f32x4::ONE, f32x4::ZERO); self.frequencies[0].len()]];
        for (index, source) in sources.enumerate() {
            products.push(products[index].iter().zip(&source.values).map(|(&a, &b)| a * b).collect());
        }
        products
    }

    fn write_differences(&self, mut row: ArrayViewMut1<f32>, whole: &[Complex]) {
        write(row.view_mut(), whole);
        let data = self.sketch.values.slice(s![.., ..4 * whole.len()]);
        row.iter_mut().zip(data).for_each(|(value, seen)| *value = *value * self.kept() - seen);
    }
}

/// The real parts, then the imaginary ones.
fn write(row: ArrayViewMut1<f32>, values: &[Complex]) {
    let slots = row.into_slice().expect("a new array is in order").as_chunks_mut::<4>().0;
    for (at, value) in values.iter().enumerate() {
        (slots[at], slots[values.len() + at]) = (value.0.to_array(), value.1.to_array());
    }
}

impl Source {
    fn new(shape: &Shape, arguments: Vec<f32x4>) -> Self {
        let (mut values, mut components) = (vec![Complex::default(); arguments.len()], Vec::new());
        for part in shape.components() {
            let [weight, mean, variance] =
                [part.weight, part.mean, part.variance].map(|number| number as f32);
            let term = |&t: &f32x4| {
                let exponent = t * t * (-0.5 * variance);
                // An exact 0 keeps products out of the slow subnormal range.
                let height =
                    exponent.simd_gt(f32x4::splat(-16.0)) & exponent.fast_max(f32x4::splat(-16.0)).exp();
                let (sine, cosine) = (t * mean).sin_cos();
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
    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0 - self.1 * other.1, self.0 * other.1 + self.1 * other.0)
    }
}

impl Mul<f32x4> for Complex {
    type Output = Self;
    fn mul(self, factor: f32x4) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl AddAssign for Complex {
    fn add_assign(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1);
    }
}
