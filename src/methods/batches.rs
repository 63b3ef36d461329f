//! Which rows each training step sees.

use rand::seq::SliceRandom;

use crate::random::Stream;

/// An endless run of shuffled passes over the training rows, each cut into batches of even size.
pub struct Batches {
    order: Vec<u32>,
    pub per_epoch: usize,
    /// The place of the next batch in its epoch.
    next: usize,
    random: Stream,
}

impl Batches {
    pub fn new(rows: usize, most_rows: usize, random: Stream) -> Self {
        Self { order: (0..rows as u32).collect(), per_epoch: rows.div_ceil(most_rows), next: 0, random }
    }

    pub fn size(&self) -> usize {
        self.order.len().div_ceil(self.per_epoch)
    }

    pub fn draw(&mut self) -> Vec<u32> {
        if self.next == 0 {
            self.order.shuffle(&mut self.random);
        }
        let [start, end] = [self.next, self.next + 1].map(|batch| batch * self.order.len() / self.per_epoch);
        self.next = (self.next + 1) % self.per_epoch;
        self.order[start..end].to_vec()
    }
}
