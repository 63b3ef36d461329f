//! Matches one fit's latents or mixing columns with another's.

use nalgebra::DMatrix;
use serde::Serialize;
use tsify::Tsify;

use super::{Gist, Vary};
use crate::stats::symmetric::Spectrum;
use crate::stats::{Matching, Sorted, rank_correlations};

const AGREEING: f64 = 0.95;
/// With more sources than columns, even different sources lie close together. This is about 8°.
const AGREEING_IF_CROWDED: f64 = 0.99;

/// How well one latent or source of the reported fit came back.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct LatentSupport {
    pub name: String,
    /// The refits that found it again.
    pub same: u32,
    /// For each refit that was not refused, from 0 to 1: the rank correlation with its match, or for
    /// a source the cosine between the whitened mixing columns. It is 0 if nothing was left to match.
    pub similarities: Vec<f64>,
    pub sentence: String,
}

/// For each of the reported latents, its match among a refit's and how alike they are.
pub fn matches(reported: &Gist, refit: &Gist) -> Vec<Option<(usize, f64)>> {
    let (count, others) = (reported.names.len(), refit.names.len());
    if count == 0 || others == 0 {
        return vec![None; count];
    }
    let mut alike =
        if reported.rows.is_empty() { cosines(reported, refit) } else { correlations(reported, refit) };
    let size = count.max(others);
    alike.resize(size, Vec::new());
    alike.iter_mut().for_each(|row| row.resize(size, 0.0));
    let matched = Matching::best(&alike).rows.into_iter().enumerate().take(count);
    matched.map(|(own, other)| (other < others).then(|| (other, alike[other][own].abs()))).collect()
}

/// As `[refit's][reported]`, over the rows that both fits have.
fn correlations(reported: &Gist, refit: &Gist) -> Vec<Vec<f64>> {
    let shared = |own: &Gist, other: &Gist| -> Vec<Vec<f64>> {
        let is_shared = |&at: &usize| other.rows.binary_search(&own.rows[at]).is_ok();
        let rows: Vec<usize> = (0..own.rows.len()).filter(is_shared).collect();
        own.vectors.iter().map(|values| rows.iter().map(|&at| values[at]).collect()).collect()
    };
    rank_correlations(&shared(refit, reported), &shared(reported, refit))
}

/// As `[refit's][reported]`, in units where the reported sources make uncorrelated columns. Neither
/// the columns' units nor their correlations can then make two sources look alike.
fn cosines(reported: &Gist, refit: &Gist) -> Vec<Vec<f64>> {
    let size = reported.vectors[0].len();
    let unit = |row: usize| {
        reported.vectors.iter().fold(f64::MIN_POSITIVE, |most, column| most.max(column[row].abs()))
    };
    let units: Vec<f64> = (0..size).map(unit).collect();
    let [own, other] = [reported, refit].map(|Gist { vectors, .. }| {
        DMatrix::from_fn(size, vectors.len(), |row, source| vectors[source][row] / units[row])
    });
    let whitening = Spectrum::of(&(&own * own.transpose())).rebuilt(|value| value.max(1e-12).sqrt().recip());
    let (own, other) = (&whitening * own, whitening * other);
    let cosine = |a: usize, b: usize| {
        let cosine = other.column(a).dot(&own.column(b)) / (other.column(a).norm() * own.column(b).norm());
        if cosine.is_finite() { cosine.clamp(-1.0, 1.0) } else { 0.0 }
    };
    (0..other.ncols()).map(|a| (0..own.ncols()).map(|b| cosine(a, b)).collect()).collect()
}

/// The similarity from which a match counts as the same latent, and what is measured.
pub fn yardstick(reported: &Gist) -> (f64, &'static str) {
    match reported.vectors.first() {
        Some(column) if reported.rows.is_empty() && reported.names.len() > column.len() => {
            (AGREEING_IF_CROWDED, "cosine")
        }
        _ if reported.rows.is_empty() => (AGREEING, "cosine"),
        _ => (AGREEING, "rank correlation"),
    }
}

impl LatentSupport {
    /// `done` counts the refused refits too.
    pub(super) fn new(reported: &Gist, name: &str, similarities: Vec<f64>, vary: Vary, done: u32) -> Self {
        let (bar, measure) = yardstick(reported);
        let same = similarities.iter().filter(|&&similarity| similarity >= bar).count() as u32;
        let mut sentence = format!("found again in {same} of {}", vary.counted(done));
        if let sorted @ [least, ..] = &Sorted::new(&similarities)[..] {
            let median = (sorted[sorted.len() / 2] + sorted[(sorted.len() - 1) / 2]) / 2.0;
            sentence += &format!("; median {measure} {median:.3}, lowest {least:.3}");
        }
        Self { name: name.into(), same, similarities, sentence }
    }
}
