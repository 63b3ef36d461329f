//! Halves of a dataset, drawn without replacement.
//!
//! A statistic of a random half varies about that of the whole as much as a bootstrap's would. But no
//! row comes twice, so none can sit on both sides of a held-out split, or pass for a spike in a density.

use std::ops::Range;
use std::rc::Rc;

use nalgebra::DMatrix;
use rand::seq::SliceRandom;

use super::{Refit, Vary};
use crate::random::{Purpose, task_stream};
use crate::table::{BLOCK_ROWS, Dataset, Environments, GivenScores, RowSource, Rows};

/// Some rows of a dataset.
#[derive(Clone)]
pub struct Resample {
    /// In ascending order.
    pub kept: Rc<[usize]>,
}

impl Resample {
    /// Nothing if the refit keeps all rows. Refits 0 and 1 take complementary halves, as do 2 and 3
    /// and so on, so that every row counts equally often.
    pub fn draw(rows: &Rows, refit: Refit, seed: u32) -> Option<Self> {
        if refit.vary == Vary::Seed {
            return None;
        }
        let environments = rows.dataset.environments.as_ref();
        let mut groups = vec![Vec::new(); environments.map_or(1, |all| all.labels.len())];
        for row in 0..rows.count() {
            groups[environments.map_or(0, |all| all.of_row[row] as usize)].push(row);
        }
        let (mut random, mut kept) = (task_stream(seed, Purpose::Resamples, refit.number / 2), Vec::new());
        for group in groups {
            let length = if refit.vary == Vary::Blocks { group.len().isqrt().max(1) } else { 1 };
            let mut blocks: Vec<usize> = (0..group.len()).step_by(length).collect();
            blocks.shuffle(&mut random);
            let shuffled = blocks.into_iter().flat_map(|start| group[start..].iter().take(length));
            let middle = group.len() / 2;
            let half = if refit.number.is_multiple_of(2) { 0..middle } else { middle..group.len() };
            kept.extend(shuffled.skip(half.start).take(half.len()));
        }
        kept.sort_unstable();
        Some(Self { kept: kept.into() })
    }

    /// The kept rows in their order, with a gap marked wherever some are left out.
    pub fn of(&self, rows: &Rows) -> Rows {
        let (all, kept) = (&*rows.dataset, &self.kept);
        let follows_gap =
            |&at: &usize| kept[at] > kept[at - 1] + 1 || all.gaps.binary_search(&kept[at]).is_ok();
        let dataset = Dataset {
            names: all.names.clone(),
            columns: all.columns.iter().map(|column| kept.iter().map(|&row| column[row]).collect()).collect(),
            text_columns: all.text_columns.clone(),
            environments: all.environments.as_ref().map(|Environments { labels, of_row }| Environments {
                labels: labels.clone(),
                of_row: kept.iter().map(|&row| of_row[row]).collect(),
            }),
            design: all.design.clone(),
            gaps: (1..kept.len()).filter(follows_gap).collect(),
        };
        let sieve = |_| Rc::new(Sieve { all: rows.clone(), kept: kept.clone() }) as Rc<dyn RowSource>;
        Rows { dataset: Rc::new(dataset), source: rows.source.as_ref().map(sieve) }
    }
}

/// The kept rows of a dataset that is generated as it is read.
struct Sieve {
    all: Rows,
    kept: Rc<[usize]>,
}

impl RowSource for Sieve {
    fn block(&self, rows: Range<usize>) -> DMatrix<f64> {
        let (count, mut cells) = (rows.len(), Vec::new());
        for neighbours in self.kept[rows].chunk_by(|a, b| a / BLOCK_ROWS == b / BLOCK_ROWS) {
            let block = self.all.block(neighbours[0] / BLOCK_ROWS);
            neighbours.iter().for_each(|row| cells.extend(&block.row(row % BLOCK_ROWS)));
        }
        DMatrix::from_row_slice(count, self.all.dataset.names.len(), &cells)
    }

    fn given_scores(&self) -> Option<GivenScores> {
        self.all.source.as_ref()?.given_scores()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(count: usize, environments: Option<Environments>) -> Rows {
        let columns = vec![(0..count).map(|row| row as f64).collect()];
        Dataset { names: vec!["row".into()], columns, environments, gaps: vec![205], ..Dataset::default() }
            .into()
    }

    fn half(rows: &Rows, vary: Vary, number: u32) -> Rc<Dataset> {
        Resample::draw(rows, Refit { vary, number }, 3).unwrap().of(rows).dataset
    }

    #[test]
    fn two_resamples_share_out_each_environment() {
        let labels = (0..400).map(|row| if row % 10 == 0 { "drug" } else { "0" }.to_owned());
        let rows = numbered(400, Some(Environments::new("0", labels)));
        for vary in [Vary::Rows, Vary::Blocks] {
            let [first, second, third] = [4, 5, 6].map(|number| half(&rows, vary, number));
            let mut both = [&first.columns[0][..], &second.columns[0]].concat();
            both.sort_by(f64::total_cmp);
            assert_eq!(both, rows.dataset.columns[0]);
            assert!(third != first && third != second);
            let of_row = &third.environments.as_ref().unwrap().of_row;
            assert_eq!((of_row.len(), of_row.iter().sum::<u32>()), (200, 20));
            assert!(
                third.columns[0].iter().zip(of_row).all(|(row, &label)| (row % 10.0 == 0.0) == (label == 1))
            );
        }
    }

    #[test]
    fn blocks_keep_neighbours_together_and_mark_every_break() {
        for number in 0..4 {
            let Dataset { columns, gaps, .. } = &*half(&numbered(400, None), Vary::Blocks, number);
            let is_break =
                |&at: &usize| columns[0][at] != columns[0][at - 1] + 1.0 || columns[0][at] == 205.0;
            assert_eq!(*gaps, (1..200).filter(is_break).collect::<Vec<_>>());
            assert!(gaps.len() <= 10);
        }
    }
}
