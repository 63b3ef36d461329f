//! Chooses a variable's parents from those that come before it, and remembers what it has tried.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::family::{Family, Fitted};
use super::sheet::Sheet;
use crate::graph::{Constraints, Nodes};
use crate::methods::routine::Pace;
use crate::stats::order;

/// Both are shares of the charge for an edge. A parent is tried only if its hint reaches the first. It is
/// taken on trial even if it falls short by the second, since it may pay once others have joined it.
const LEAST_HINT: f64 = 0.6;
const ADVANCE: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Choice {
    pub parents: Nodes,
    /// The evidence, less the charge for the edges.
    pub score: f64,
}

/// What is known about one set of parents.
struct Tried {
    score: f64,
    /// The variables that are worth trying as one more, the most promising first.
    leads: Option<Rc<[u8]>>,
}

struct Child {
    /// Its own regime, then one for each imperfect intervention on it.
    regimes: Vec<usize>,
    required: Nodes,
    allowed: Nodes,
    tried: BTreeMap<Nodes, Tried>,
}

pub struct Chooser {
    pub sheet: Sheet,
    children: Vec<Child>,
    most_parents: usize,
    /// In nats. It is BIC's, plus more for many possible edges or few rows, to keep chance edges out.
    edge_charge: f64,
    /// The child and parents that were fitted last, with a mechanism for each regime. Leads often follow.
    latest: (usize, Nodes, Vec<Fitted>),
    pace: Pace,
    /// Arithmetic operations so far.
    pub spent: Cell<u64>,
}

impl Chooser {
    pub fn new(
        sheet: Sheet,
        regimes: Vec<Vec<usize>>,
        constraints: &Constraints,
        most_parents: usize,
        pace: Pace,
    ) -> Self {
        let size = regimes.len();
        let child = |(child, regimes)| {
            let set_of = |holds: fn(&Constraints, usize, usize) -> bool| {
                (0..size).filter(|&from| holds(constraints, from, child)).collect()
            };
            Child {
                regimes,
                required: set_of(Constraints::requires),
                allowed: set_of(Constraints::allows),
                tried: BTreeMap::new(),
            }
        };
        let rows = sheet.regimes[0].rows;
        let edge_charge = 0.5 * libm::log(rows) + 1.5 * libm::log(size as f64) + 100.0 / rows;
        Self {
            sheet,
            children: regimes.into_iter().enumerate().map(child).collect(),
            most_parents,
            edge_charge,
            latest: (usize::MAX, Nodes::NONE, Vec::new()),
            pace,
            spent: Cell::new(0),
        }
    }

    /// The rows in which nothing intervened on the variable.
    pub fn own_regime(&self, child: usize) -> usize {
        self.children[child].regimes[0]
    }

    pub fn required(&self, child: usize) -> Nodes {
        self.children[child].required
    }

    /// Adds parents from `earlier` while they promise to pay, and then removes those that do not.
    pub async fn choose(&mut self, child: usize, earlier: Nodes) -> Choice {
        let (parents, open) = (self.required(child), earlier & self.children[child].allowed);
        let mut choice = Choice { parents, score: self.score(child, parents) };
        'grow: while choice.parents.len() < self.most_parents && !open.is_within(choice.parents) {
            for &lead in self.leads(child, choice.parents).iter().filter(|&&lead| open.has(lead.into())) {
                let parents = choice.parents.with(lead.into());
                let score = self.score(child, parents);
                self.rest().await;
                if score > choice.score - ADVANCE * self.edge_charge {
                    choice = Choice { parents, score };
                    continue 'grow;
                }
            }
            break;
        }
        self.shrink(child, choice).await
    }

    pub fn score(&mut self, child: usize, parents: Nodes) -> f64 {
        self.tried(child, parents).score
    }

    /// Ends the step if enough work has been done.
    pub async fn rest(&self) {
        let work = self.sheet.work.replace(0) + 100;
        self.spent.update(|spent| spent + work as u64);
        self.pace.spend(work).await;
    }

    async fn shrink(&mut self, child: usize, mut choice: Choice) -> Choice {
        loop {
            let start = choice.parents;
            for parent in (start - self.required(child)).iter() {
                let parents = start.without(parent);
                let score = self.score(child, parents);
                self.rest().await;
                if score > choice.score {
                    choice = Choice { parents, score };
                }
            }
            if choice.parents == start {
                return choice;
            }
        }
    }

    fn tried(&mut self, child: usize, parents: Nodes) -> &mut Tried {
        let (sheet, Child { regimes, tried, .. }) = (&self.sheet, &mut self.children[child]);
        tried.entry(parents).or_insert_with(|| {
            self.latest = (child, parents, fit(sheet, regimes, child, parents));
            let mut tried = Tried { score: -self.edge_charge * parents.len() as f64, leads: None };
            for (earlier, (&regime, fitted)) in regimes.iter().zip(&self.latest.2).enumerate() {
                // Each further mechanism has a slope of its own for each parent.
                let slopes = if earlier > 0 { 0.5 * libm::log(sheet.regimes[regime].rows) } else { 0.0 };
                tried.score += fitted.evidence - slopes * parents.len() as f64;
            }
            tried
        })
    }

    fn leads(&mut self, child: usize, parents: Nodes) -> Rc<[u8]> {
        if let Some(leads) = &self.tried(child, parents).leads {
            return leads.clone();
        }
        let (sheet, Child { regimes, allowed, .. }) = (&self.sheet, &self.children[child]);
        if (self.latest.0, self.latest.1) != (child, parents) {
            self.latest = (child, parents, fit(sheet, regimes, child, parents));
        }
        let [candidates, chosen] = [*allowed - parents, parents].map(|nodes| Vec::from_iter(nodes.iter()));
        let mut shortfalls = vec![LEAST_HINT * self.edge_charge; candidates.len()];
        for (&regime, fitted) in regimes.iter().zip(&self.latest.2) {
            let hints = Family { sheet, regime, child, parents: &chosen }.hints(fitted, &candidates);
            shortfalls.iter_mut().zip(hints).for_each(|(shortfall, hint)| *shortfall -= hint);
        }
        let promising = order(&shortfalls).into_iter().filter(|&at| shortfalls[at] < 0.0);
        let leads = promising.map(|at| candidates[at] as u8).collect();
        self.tried(child, parents).leads.insert(leads).clone()
    }
}

fn fit(sheet: &Sheet, regimes: &[usize], child: usize, parents: Nodes) -> Vec<Fitted> {
    let parents = &Vec::from_iter(parents.iter());
    regimes.iter().map(|&regime| Family { sheet, regime, child, parents }.fit()).collect()
}
