//! The published algorithm (Varıcı et al. 2024): integer sums of score differences that add one direction at a time.

mod classifier;
mod rank_test;
mod scores;
mod unmix;

use nalgebra::DMatrix;

use self::rank_test::{Cuts, Found, RankTest, all_weights};
use self::scores::Differences;
use super::fit::Bench;
use super::solution::{Doubt, Solution, latent_name};
use super::{ScoreSource, UmniPaperOptions};
use crate::error::{Error, Result, counted};
use crate::graph::{Hardness, Nodes};
use crate::methods::matrices::{matrix, plus};
use crate::notice::NoticeCode;
use crate::table::{GivenScores, Rows};

/// Each one more makes the search five times as long.
const MOST_INTERVENTIONS: usize = 10;
const SECONDS_PER_CANDIDATE: f64 = 3e-7;
/// The weights grow with every pair that is tested. Past this size they hold only sampling error.
const LARGEST_MULTIPLE: i32 = 100;

pub struct Plan {
    options: UmniPaperOptions,
    given: Option<GivenScores>,
    seed: u32,
}

impl Plan {
    pub fn new(options: &UmniPaperOptions, rows: &Rows, environments: usize, seed: u32) -> Result<Self> {
        let interventions = environments - 1;
        if interventions > MOST_INTERVENTIONS {
            let candidates = 5_f64.powi(interventions as i32) / 2.0;
            let minutes = candidates * interventions as f64 * SECONDS_PER_CANDIDATE / 60.0;
            let duration = match minutes {
                ..120.0 => counted(minutes.ceil() as usize, "minute"),
                ..1e6 => counted((minutes / 60.0) as usize, "hour"),
                _ => format!("{:.0} years", (minutes / 525_600.0).max(2.0)),
            };
            return Err(Error::SearchTooLong { interventions, limit: MOST_INTERVENTIONS, duration });
        }
        let none = || {
            Error::InvalidExperiment("scores \"given\" need the multi-node generator with a scoreSnr".into())
        };
        let given = (options.scores == ScoreSource::Given)
            .then(|| rows.source.as_ref().and_then(|source| source.given_scores()).ok_or_else(none));
        Ok(Self { options: options.clone(), given: given.transpose()?, seed })
    }

    pub async fn solve(mut self, bench: Bench) -> Result<()> {
        let reduced = &bench.reduced;
        let published = Cuts { eigenvalue: self.options.threshold, share: 0.0, cosine: 0.05 };
        // The published cuts are for orthonormal coordinates in the user's units. A learned score errs by
        // a share of its size, alike in all reduced coordinates.
        let (cuts, to_tested) = match self.options.scores {
            ScoreSource::Learned => (
                Cuts { share: 0.006, cosine: 0.2, ..published },
                DMatrix::identity(reduced.size(), reduced.size()),
            ),
            _ => (published, reduced.loadings.clone().qr().r()),
        };
        let scores_map = to_tested.transpose().try_inverse().ok_or(Error::NoFit)?;
        let differences = self.differences(&bench).await.map(|differences| differences.mapped(&scores_map));
        let differences = differences.filter(Differences::is_finite).ok_or(Error::NoFit)?;

        let mut search = Search { bench: &bench, differences, to_tested, cuts, found: Vec::new() };
        let failures = search.order().await?;
        let first_weights: Vec<Vec<i32>> = search.found.iter().map(|found| found.weights.clone()).collect();
        let ancestors = search.ancestors().await;

        let doubt = (!failures.is_empty()).then(|| {
            let message = format!(
                "No weights passed the rank test for {}, so the nearest ones were taken. The scores may be too noisy, \
                 the targets not diverse enough, or the threshold wrong for these units.",
                failures.join(", ")
            );
            Doubt { notice: NoticeCode::Misfit.says(message), shows_attempt: true }
        });
        let mut solution = Solution { parents: Some(ancestors.clone()), doubt, ..search.solution() };
        solution.hits = unmix::hits(reduced, &solution.encoder, &ancestors);
        let pairs = counted(ancestors.iter().map(|ancestors| ancestors.len()).sum(), "pair");
        let account = format!(
            "An earlier latent is no ancestor of a later one if some mix of their weights does without it. That leaves {pairs}."
        );
        bench.show("Ancestors", account, &solution, &[]).await;

        if self.options.interventions == Hardness::Hard {
            unmix::unmix(reduced, &mut solution.encoder, &ancestors, &first_weights);
            let account = "Where a latent is cut loose, whatever its estimate shares with its ancestors is mixing. That is regressed out.";
            bench.show("Unmix", account.into(), &solution, &[]).await;
            solution.parents = Some(unmix::prune(&reduced.environments[0], &solution.encoder, &ancestors));
            let account =
                "An ancestor stays a parent if their partial correlation is significant at the 5% level.";
            bench.show("Prune", account.into(), &solution, &[]).await;
        }
        Ok(())
    }

    /// In the reduced coordinates.
    async fn differences(&mut self, bench: &Bench) -> Option<Differences> {
        let reduced = &bench.reduced;
        let Some(given) = &mut self.given else {
            return match self.options.scores {
                ScoreSource::Learned => Some(classifier::learn(bench, self.seed).await),
                _ => Differences::gaussian(reduced),
            };
        };
        let mut scores = reduced.labels.iter().map(|label| given(label) * &reduced.loadings);
        let observational = scores.next()?;
        let cells: Vec<f64> =
            scores.flat_map(|score| Vec::from(plus(&score, &observational, -1.0).data)).collect();
        let differences =
            DMatrix::from_vec(observational.nrows(), cells.len() / observational.nrows(), cells);
        Some(Differences::at_points(&differences, reduced.size()))
    }
}

struct Search<'a> {
    bench: &'a Bench,
    differences: Differences,
    /// From the reduced coordinates to those of `differences`.
    to_tested: DMatrix<f64>,
    cuts: Cuts,
    found: Vec<Found>,
}

impl Search<'_> {
    /// Finds a row for each latent in a causal order, and names those for which no weights passed.
    async fn order(&mut self) -> Result<Vec<String>> {
        let (size, count, pace) = (self.bench.reduced.size(), self.differences.count(), &self.bench.pace);
        let mut failures = Vec::new();
        for latent in 0..size {
            let (test, name) = (self.test(Nodes::below(latent)), latent_name(latent));
            let (mut found, account) = match test.first(all_weights(count, 2), pace).await {
                Some(found) => (
                    found,
                    format!(
                        "These weights give a score difference with one new direction, which becomes {name}."
                    ),
                ),
                None => {
                    failures.push(name.clone());
                    let found = test.nearest(all_weights(count, 1), pace).await.ok_or(Error::NoFit)?;
                    (
                        found,
                        format!(
                            "No weights give exactly one new direction. These come nearest, and give {name}."
                        ),
                    )
                }
            };
            reduce_weights(&mut found.weights);
            let weights = found.weights.clone();
            self.found.push(found);
            pace.reached(0.6 + 0.3 * latent as f64 / size as f64);
            self.bench.show(&format!("Order: {name}"), account, &self.solution(), &weights).await;
        }
        Ok(failures)
    }

    async fn ancestors(&mut self) -> Vec<Nodes> {
        let size = self.found.len();
        let mut descendants = vec![Nodes::NONE; size];
        for (early, late) in
            (0..size).rev().flat_map(|early| (early + 1..size).map(move |late| (early, late)))
        {
            if descendants[early].has(late) {
                continue;
            }
            let [first, second] = [early, late].map(|latent| self.found[latent].weights.clone());
            let reach = |weights: &[i32]| {
                weights.iter().map(|weight| weight.abs()).sum::<i32>().min(LARGEST_MULTIPLE)
            };
            let multiples =
                (-reach(&second)..=reach(&second)).flat_map(|a| (1..=reach(&first)).map(move |b| (a, b)));
            let mixes = multiples.filter_map(|(a, b)| {
                let mix = first.iter().zip(&second).map(|(first, second)| a * first + b * second);
                mix.map(|weight| (weight.abs() <= LARGEST_MULTIPLE.pow(2)).then_some(weight)).collect()
            });
            let test = self.test(Nodes::below(late) - descendants[early].with(early));
            match test.first(mixes, &self.bench.pace).await {
                Some(found) => self.found[late] = found,
                None => descendants[early] = descendants[early] | descendants[late].with(late),
            }
        }
        (0..size).map(|late| (0..late).filter(|&early| descendants[early].has(late)).collect()).collect()
    }

    fn rows(&self, latents: Nodes) -> DMatrix<f64> {
        let latents: Vec<usize> = latents.iter().collect();
        matrix(latents.len(), self.to_tested.nrows(), &|row, at| self.found[latents[row]].row[at])
    }

    fn test(&self, known: Nodes) -> RankTest<'_> {
        RankTest::new(&self.differences, &self.rows(known), self.cuts)
    }

    fn solution(&self) -> Solution {
        Solution::new(self.rows(Nodes::below(self.found.len())) * &self.to_tested)
    }
}

/// Divides by the greatest common divisor, which for entries within ±2 is 1 or 2.
fn reduce_weights(weights: &mut [i32]) {
    if weights.iter().all(|weight| weight % 2 == 0) {
        weights.iter_mut().for_each(|weight| *weight /= 2);
    }
}
