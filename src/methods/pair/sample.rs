//! Checks two columns and prepares them for fitting.

use rand::seq::{SliceRandom, index};

use crate::error::{Error, Result, quoted_list};
use crate::notice::{Notice, NoticeCode};
use crate::random::{Purpose, stream};
use crate::stats::{Scale, Sorted, order, spread_ties};
use crate::table::{Dataset, check_variety};

const MIN_ROWS: usize = 10;

/// Two columns in a seeded random row order that does not depend on the order they came in.
#[derive(Clone, Debug)]
pub struct Pair {
    pub names: [String; 2],
    /// In the user's units.
    pub raw: [Vec<f64>; 2],
    /// In standard units, with ties spread out. This is what is fitted.
    pub standard: [Vec<f64>; 2],
    pub scales: [Scale; 2],
    /// The column that goes first wherever one must. It is chosen by content, so that swapping the
    /// columns mirrors the result exactly.
    pub lead: usize,
    /// The smaller of the two columns' counts of distinct values.
    pub distinct_values: usize,
    pub notices: Vec<Notice>,
}

impl Pair {
    /// Takes a random `max_rows` of the observational rows, if there are more.
    pub fn new(data: &Dataset, max_rows: usize, seed: u32) -> Result<Self> {
        let names = two_names(data)?;
        let mut notices = Vec::new();
        let rows = choose_rows(data, max_rows, seed, &mut notices)?;
        let unordered =
            [0, 1].map(|column| rows.iter().map(|&row| data.columns[column][row]).collect::<Vec<_>>());

        let sorted = unordered.each_ref().map(|values| Sorted::new(values));
        let gaps = sorted.each_ref().map(Sorted::gaps);
        for column in 0..2 {
            notices.extend(check_variety(&names[column], &sorted[column])?);
        }
        let scales = sorted.each_ref().map(|values| Scale::of(values));
        let [first, second] =
            [0, 1].map(|column| sorted[column].iter().map(move |&value| scales[column].standardise(value)));
        // Equal columns but for units tie here, and rounding must not break the tie.
        let differing = first.zip(second).find(|(a, b)| (a - b).abs() > 1e-9);
        let lead = usize::from(differing.is_some_and(|(a, b)| b < a));

        let mut row_order = order(&unordered[1 - lead]);
        row_order.sort_by(|&a, &b| unordered[lead][a].total_cmp(&unordered[lead][b]));
        row_order.shuffle(&mut stream(seed, Purpose::RowOrder));
        let raw = unordered.map(|values| row_order.iter().map(|&row| values[row]).collect::<Vec<_>>());

        let mut random = stream(seed, Purpose::Jitter);
        let mut standard = [Vec::new(), Vec::new()];
        for column in [lead, 1 - lead] {
            standard[column] =
                spread_ties(&raw[column], &sorted[column], &gaps[column], scales[column], &mut random);
        }
        let distinct_values = gaps[0].len().min(gaps[1].len()) + 1;
        Ok(Self { names, raw, standard, scales, lead, distinct_values, notices })
    }

    pub fn rows(&self) -> usize {
        self.raw[0].len()
    }

    /// What to add to a loss in standard units to have it in the user's.
    pub fn log_area(&self) -> f64 {
        libm::log(self.scales[0].spread) + libm::log(self.scales[1].spread)
    }
}

fn two_names(data: &Dataset) -> Result<[String; 2]> {
    data.check_two_columns()?;
    let too_many =
        |names: Vec<String>| Error::TooManyColumns { count: names.len(), columns: quoted_list(&names) };
    data.names.clone().try_into().map_err(too_many)
}

fn choose_rows(data: &Dataset, max_rows: usize, seed: u32, notices: &mut Vec<Notice>) -> Result<Vec<usize>> {
    let rows = data.observational_rows(notices);
    if rows.len() < MIN_ROWS {
        return Err(Error::TooFewRows { rows: rows.len(), needed: MIN_ROWS });
    }
    if rows.len() <= max_rows {
        return Ok(rows);
    }
    notices
        .push(NoticeCode::Subsampled.says(format!("Fitted a random {max_rows} of the {} rows.", rows.len())));
    let chosen = index::sample(&mut stream(seed, Purpose::Subsample), rows.len(), max_rows);
    Ok(chosen.into_iter().map(|at| rows[at]).collect())
}
