//! A table in an arrangement that depends only on its contents, for methods that search or start at
//! random. Their results then stay the same when the columns or rows come in another order.

use std::cmp::Ordering;

use rand::seq::{SliceRandom, index};

use crate::error::Result;
use crate::graph::{Claim, FoundEdge, PartialGraph};
use crate::methods::standard::Standard;
use crate::notice::NoticeCode;
use crate::random::{Purpose, stream};
use crate::stats::Scale;
use crate::table::Dataset;

pub struct Arranged {
    pub names: Vec<String>,
    pub scales: Vec<Scale>,
    /// `[variable][row]`, in standard units, with the rows shuffled.
    pub values: Vec<Vec<f64>>,
    /// Where each of the dataset's columns went.
    pub places: Vec<usize>,
    /// Which of the dataset's rows each row is.
    pub rows: Vec<usize>,
}

impl Arranged {
    /// Takes a random `most_rows` of the `rows`, if there are more. Also gives them as they came.
    pub fn new(
        data: &Dataset,
        rows: &[usize],
        [least_rows, most_rows]: [usize; 2],
        seed: u32,
    ) -> Result<(Self, Standard)> {
        let mut chosen = rows.to_vec();
        if rows.len() > most_rows {
            let sample = index::sample(&mut stream(seed, Purpose::Subsample), rows.len(), most_rows);
            chosen = sample.into_iter().map(|at| rows[at]).collect();
        }
        let mut standard = Standard::of_rows(data, &chosen, least_rows)?;
        if rows.len() > most_rows {
            let message = format!("Fitted a random {most_rows} of the {} rows.", rows.len());
            standard.notices.push(NoticeCode::Subsampled.says(message));
        }

        let columns = standard.intrinsic_order();
        let mut places = vec![0; columns.len()];
        columns.iter().enumerate().for_each(|(place, &column)| places[column] = place);

        let mut order: Vec<usize> = (0..chosen.len()).collect();
        order.sort_by(|&a, &b| {
            let by = |&column: &usize| standard.values[[column, a]].total_cmp(&standard.values[[column, b]]);
            columns.iter().map(by).find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
        });
        order.shuffle(&mut stream(seed, Purpose::RowOrder));
        let arranged = Self {
            names: columns.iter().map(|&column| standard.names[column].clone()).collect(),
            scales: columns.iter().map(|&column| standard.scales[column]).collect(),
            values: columns
                .iter()
                .map(|&column| order.iter().map(|&row| standard.values[[column, row]]).collect())
                .collect(),
            places,
            rows: order.iter().map(|&row| chosen[row]).collect(),
        };
        Ok((arranged, standard))
    }

    pub fn size(&self) -> usize {
        self.names.len()
    }

    /// The graph's edges, sorted by name.
    pub fn edges(&self, graph: &PartialGraph, claim: Claim) -> Vec<FoundEdge> {
        let mut edges = graph.edges(&self.names, claim);
        edges.sort_by_cached_key(|edge| (edge.from.clone(), edge.to.clone()));
        edges
    }
}
