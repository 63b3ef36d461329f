//! Sets of nodes, as bits.

use std::ops::{BitAnd, BitOr, Sub};

use nalgebra::DMatrix;

use crate::stats::symmetric::Spectrum;

/// Positions below [`Nodes::LIMIT`]. It iterates in ascending order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nodes(u128);

impl Nodes {
    pub const LIMIT: usize = 128;
    pub const NONE: Self = Self(0);

    pub fn one(node: usize) -> Self {
        Self(1 << node)
    }

    /// The nodes from 0 up to, but without, `count`.
    pub fn below(count: usize) -> Self {
        Self(u128::MAX.checked_shr((Self::LIMIT - count) as u32).unwrap_or(0))
    }

    pub fn has(self, node: usize) -> bool {
        self.0 >> node & 1 == 1
    }

    pub fn with(self, node: usize) -> Self {
        self | Self::one(node)
    }

    pub fn without(self, node: usize) -> Self {
        self - Self::one(node)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let node = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(node)
        })
    }

    /// Each two members, the lower one first.
    pub fn pairs(self) -> impl Iterator<Item = (usize, usize)> {
        self.iter().flat_map(move |a| Self(self.0 >> a >> 1 << a << 1).iter().map(move |b| (a, b)))
    }

    /// These nodes, and all that repeated steps lead to.
    pub fn spread(self, step: impl Fn(usize) -> Self) -> Self {
        let (mut reached, mut fresh) = (self, self);
        while !fresh.is_empty() {
            fresh = fresh.iter().fold(Self::NONE, |next, node| next | step(node)) - reached;
            reached = reached | fresh;
        }
        reached
    }

    /// Each node's ancestors, from each node's parents.
    pub fn closure(parents: &[Self]) -> Vec<Self> {
        parents.iter().map(|own| own.spread(|node| parents[node])).collect()
    }

    /// The rank of the 0/1 matrix that has a row for each set.
    pub fn rank(sets: &[Self]) -> usize {
        let shared = DMatrix::from_fn(sets.len(), sets.len(), |a, b| (sets[a] & sets[b]).len() as f64);
        if sets.is_empty() { 0 } else { Spectrum::of(&shared).count_above(1e-11) }
    }

    /// Every subset with this many members.
    pub fn subsets(self, size: usize) -> impl Iterator<Item = Self> {
        let first: Self = self.iter().take(size).collect();
        std::iter::successors((first.len() == size).then_some(first), move |&subset| {
            // An addition that skips non-members carries the lowest run up; the rest of it starts again.
            let lowest = subset.0 & subset.0.wrapping_neg();
            let (sum, is_last) = (subset.0 | !self.0).overflowing_add(lowest);
            let carried = Self(sum) & self;
            (size > 0 && !is_last).then(|| carried | self.iter().take(size - carried.len()).collect())
        })
    }

    /// How many items [`Nodes::subsets`] has.
    pub fn count_subsets(self, size: usize) -> f64 {
        (0..size).map(|taken| self.len().saturating_sub(taken) as f64 / (taken + 1) as f64).product()
    }
}

impl FromIterator<usize> for Nodes {
    fn from_iter<I: IntoIterator<Item = usize>>(nodes: I) -> Self {
        nodes.into_iter().fold(Self::NONE, Self::with)
    }
}

impl BitOr for Nodes {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Nodes {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Nodes {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
