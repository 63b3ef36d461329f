//! Does a weighted sum of score differences add exactly one direction to some encoder rows?

use nalgebra::DMatrix;

use super::scores::Differences;
use crate::methods::matrices::{across, block, unit};
use crate::methods::routine::Pace;
use crate::stats::symmetric::{Spectrum, complement};

/// What counts as a direction.
#[derive(Clone, Copy)]
pub struct Cuts {
    /// An eigenvalue counts if it is above this, plus `share` of the sum of all.
    pub eigenvalue: f64,
    pub share: f64,
    /// A direction is new if its cosine with what lies outside the known rows is above this.
    pub cosine: f64,
}

pub struct RankTest<'a> {
    differences: &'a Differences,
    /// Orthonormal columns that span what the known rows do not, and the differences there.
    outside: DMatrix<f64>,
    unexplained: Differences,
    trace: Differences,
    cuts: Cuts,
}

/// An encoder row, and the weights that gave it.
pub struct Found {
    pub row: DMatrix<f64>,
    pub weights: Vec<i32>,
}

impl<'a> RankTest<'a> {
    pub fn new(differences: &'a Differences, known: &DMatrix<f64>, cuts: Cuts) -> Self {
        let outside = complement(known);
        let unexplained = differences.mapped(&outside.transpose());
        Self { differences, outside, unexplained, trace: differences.trace(), cuts }
    }

    /// The first of these weights that passes.
    pub async fn first(&self, candidates: impl Iterator<Item = Vec<i32>>, pace: &Pace) -> Option<Found> {
        for weights in candidates {
            pace.spend(8 * weights.len().pow(2)).await;
            if self.surely_fails(&weights) {
                continue;
            }
            pace.spend(40 * self.outside.nrows().pow(3)).await;
            if let Some(row) = self.new_row(&weights) {
                return Some(Found { row, weights });
            }
        }
        None
    }

    /// The weights under which one new direction stands out most from a second.
    pub async fn nearest(&self, candidates: impl Iterator<Item = Vec<i32>>, pace: &Pace) -> Option<Found> {
        let mut best: Option<(f64, Vec<i32>)> = None;
        for weights in candidates {
            let unexplained = self.unexplained.combined(&weights);
            let purity = (
                unexplained.norm() / unexplained.trace(),
                unexplained.trace() / self.trace.entry(&weights, 0, 0),
            );
            // With one direction left all are pure, and then the largest share counts.
            let merit = purity.0 + 1e-3 * purity.1;
            pace.spend(unexplained.len() * weights.len().pow(2)).await;
            if merit > best.as_ref().map_or(0.0, |best| best.0) {
                best = Some((merit, weights));
            }
        }
        let (_, weights) = best?;
        let direction = &self.outside * &leading(&Spectrum::of(&self.unexplained.combined(&weights)), 1);
        Some(Found { row: unit(&(&self.differences.combined(&weights) * &direction))?, weights })
    }

    fn new_row(&self, weights: &[i32]) -> Option<DMatrix<f64>> {
        let spectrum = Spectrum::of(&self.differences.combined(weights));
        let least = self.cuts.eigenvalue + self.cuts.share * spectrum.values.as_slice().iter().sum::<f64>();
        let image = leading(&spectrum, spectrum.count_above(least));
        let overlap = across(&image, &self.outside);
        let squares = Spectrum::of(&across(&overlap, &overlap));
        let is_one = squares.count_above(self.cuts.cosine.powi(2)) == 1;
        is_one.then(|| unit(&(&image * &(&overlap * &leading(&squares, 1))))).flatten()
    }

    /// A shortcut that changes no answer. In a pass, the second eigenvalue outside the known rows is
    /// at most this bound, and the smaller eigenvalue of any 2 × 2 block is at most the second one.
    fn surely_fails(&self, weights: &[i32]) -> bool {
        let size = self.outside.ncols();
        let leak = if size == self.outside.nrows() { 0.0 } else { self.cuts.cosine.powi(2) };
        let bound = self.cuts.eigenvalue + (self.cuts.share + leak) * self.trace.entry(weights, 0, 0);
        let room = |at: usize| self.unexplained.entry(weights, at, at) - bound;
        let mut above = (0..size).map(|at| (at, room(at))).filter(|&(_, room)| room > 0.0);
        above.next().is_some_and(|(a, first)| {
            above.any(|(b, second)| self.unexplained.entry(weights, a, b).powi(2) < first * second)
        })
    }
}

fn leading(spectrum: &Spectrum, count: usize) -> DMatrix<f64> {
    block(&spectrum.vectors, 0..spectrum.vectors.nrows(), 0..count)
}

/// Every vector of whole numbers within ±`reach` whose first non-zero is negative, in lexicographic
/// order. The others are their mirror images, which test alike.
pub fn all_weights(count: usize, reach: i32) -> impl Iterator<Item = Vec<i32>> {
    let next = move |weights: &Vec<i32>| {
        let (mut weights, at) = (weights.clone(), weights.iter().rposition(|&weight| weight < reach)?);
        weights[at] += 1;
        weights[at + 1..].fill(-reach);
        Some(weights)
    };
    std::iter::successors(Some(vec![-reach; count]), next)
        .take_while(|weights| weights.iter().any(|&weight| weight != 0))
}

#[test]
fn the_shortcut_rejects_most_weights_and_none_that_pass() {
    let world = crate::simulate::MultiNode { latents: 5, rows: 20_000, ..Default::default() };
    crate::methods::umni::tests::with_reduced(world, |reduced, pace| async move {
        let (differences, mut known) = (Differences::gaussian(&reduced).unwrap(), DMatrix::zeros(0, 5));
        for count in 0..3 {
            let test =
                RankTest::new(&differences, &known, Cuts { eigenvalue: 0.05, share: 0.0, cosine: 0.05 });
            let rejected: Vec<_> = all_weights(5, 2).filter(|weights| test.surely_fails(weights)).collect();
            assert!(rejected.len() > 500 && rejected.iter().all(|weights| test.new_row(weights).is_none()));
            let row = test.nearest(all_weights(5, 1), &pace).await.unwrap().row;
            known = known.insert_row(count, 0.0);
            known.row_mut(count).copy_from_slice(row.as_slice());
        }
    });
}
