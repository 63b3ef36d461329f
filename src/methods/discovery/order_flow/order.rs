//! A causal order, and the moves that improve it. Any order gives an acyclic graph.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::parents::Chooser;
use crate::graph::Nodes;
use crate::random::Stream;

/// In nats. A move that gains less is rounding, or a step between equivalent graphs.
pub const LEAST_GAIN: f64 = 0.01;

/// The variables, earliest first. Each comes after its required parents.
#[derive(Clone)]
pub struct Order(pub Vec<usize>);

impl Order {
    /// Each variable's parents under this order, and the sum of their scores.
    pub async fn graph(&self, chooser: &mut Chooser) -> (Vec<Nodes>, f64) {
        let (mut parents, mut total, mut earlier) = (vec![Nodes::NONE; self.0.len()], 0.0, Nodes::NONE);
        for &child in &self.0 {
            let choice = chooser.choose(child, earlier).await;
            (parents[child], total, earlier) = (choice.parents, total + choice.score, earlier.with(child));
        }
        (parents, total)
    }

    /// Moves a variable to the place where the whole scores best.
    pub async fn relocate(&mut self, moved: usize, chooser: &mut Chooser) {
        let start = self.0.iter().position(|&variable| variable == moved).expect("the order is complete");
        self.0.remove(start);
        let places = self.places(moved, chooser);
        let mut earlier: Nodes = self.0[..*places.start()].iter().copied().collect();
        // `passed` is what the variables before the place lose by not having `moved` as a parent.
        let (mut passed, mut best) = (0.0, (f64::NEG_INFINITY, start));
        for place in places.clone() {
            let bonus = if place == start { LEAST_GAIN } else { 0.0 };
            let score = chooser.choose(moved, earlier).await.score - passed + bonus;
            if score > best.0 {
                best = (score, place);
            }
            if place < *places.end() {
                let next = self.0[place];
                passed += chooser.choose(next, earlier.with(moved)).await.score
                    - chooser.choose(next, earlier).await.score;
                earlier = earlier.with(next);
            }
        }
        self.0.insert(best.1, moved);
    }

    /// Tries each edge the other way round, by moving its child and those of the child's ancestors that
    /// lie between them in front of its parent, which no single variable's move does. Keeps the first
    /// that gains, and says whether there was one.
    pub async fn tuck(&mut self, chooser: &mut Chooser) -> bool {
        let (parents, score) = self.graph(chooser).await;
        for (end, &child) in self.0.iter().enumerate() {
            let lineage = Nodes::one(child).spread(|node| parents[node]);
            for start in (0..end).filter(|&start| parents[child].has(self.0[start])) {
                let (parent, span) = (self.0[start], &self.0[start..=end]);
                let (moved, passed): (Vec<usize>, Vec<usize>) =
                    span.iter().partition(|&&node| node != parent && lineage.has(node));
                if moved.iter().any(|&node| chooser.required(node).has(parent)) {
                    continue;
                }
                let tucked = Self([&self.0[..start], &moved, &passed, &self.0[end + 1..]].concat());
                if tucked.graph(chooser).await.1 > score + LEAST_GAIN {
                    *self = tucked;
                    return true;
                }
            }
        }
        false
    }

    /// Moves one variable at random, to leave a local optimum.
    pub fn jolt(&mut self, chooser: &Chooser, random: &mut Stream) {
        let moved = self.0.remove(random.random_range(0..self.0.len() as u32) as usize);
        let places = self.places(moved, chooser);
        self.0.insert(random.random_range(*places.start() as u32..=*places.end() as u32) as usize, moved);
    }

    /// Where a variable that has been taken out may go back in.
    fn places(&self, moved: usize, chooser: &Chooser) -> RangeInclusive<usize> {
        let requires = |from: usize, to: usize| chooser.required(to).has(from);
        let first = self.0.iter().rposition(|&other| requires(other, moved)).map_or(0, |at| at + 1);
        first..=self.0.iter().position(|&other| requires(moved, other)).unwrap_or(self.0.len())
    }
}
