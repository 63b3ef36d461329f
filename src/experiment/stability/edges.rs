//! Counts what the refits put between each two variables.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use crate::graph::{Claim, EdgeKind, FoundEdge};
use crate::sorting::Arrange;

/// An edge that was not reported is listed once this share of the refits has it in some form.
const LISTED_SHARE: f64 = 0.2;

/// What became of one edge. With the undecided and the refused refits, the counts add up to all.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct EdgeSupport {
    pub from: String,
    pub to: String,
    pub kind: EdgeKind,
    /// Such as "dose → response".
    pub label: String,
    /// False if the reported fit does not claim it. It is then given in its most frequent form.
    pub reported: bool,
    /// The refits with exactly this edge. A longer path between the two does not count.
    pub same: u32,
    /// Those with an arrow the other way.
    pub reversed: u32,
    /// Those that left this arrow undirected.
    pub undirected: u32,
    /// Those that joined the two in any other way, or gave a lagged edge the other sign.
    pub other: u32,
    /// Those that gave a graph with no edge between the two.
    pub absent: u32,
    pub sentence: String,
}

/// Each form in which two variables were joined, and how often.
type Forms = Vec<(FoundEdge, u32)>;

/// The refits' graphs, and the words to count them in.
pub struct Census<'a> {
    pub graphs: Vec<&'a [FoundEdge]>,
    /// Absent for a pair.
    pub claim: Option<Claim>,
    /// Such as "50 resamples".
    pub total: String,
    /// Clauses on the refits that gave no graph.
    pub rest: Vec<String>,
}

impl Census<'_> {
    /// The reported edges and then the frequent others, each group with the best supported first.
    pub fn support(&self, reported: &[FoundEdge]) -> Vec<EdgeSupport> {
        let mut pairs: BTreeMap<[&str; 2], Forms> = BTreeMap::new();
        for edge in self.graphs.iter().copied().flatten() {
            let forms = pairs.entry(self.pair(edge)).or_default();
            match forms.iter_mut().find(|(form, _)| is_same(form, edge)) {
                Some((_, count)) => *count += 1,
                None => forms.push((edge.clone(), 1)),
            }
        }
        let mut forms_of = |edge| pairs.remove(&self.pair(edge)).unwrap_or_default();
        let mut all: Vec<_> = reported.iter().map(|edge| self.of(edge, &forms_of(edge), true)).collect();
        for forms in pairs.into_values() {
            let joined: u32 = forms.iter().map(|(_, count)| count).sum();
            let is_listed = f64::from(joined) >= LISTED_SHARE * self.graphs.len() as f64;
            let commonest = forms.iter().max_by_key(|(_, count)| count).filter(|_| is_listed);
            all.extend(commonest.map(|(edge, _)| self.of(edge, &forms, false)));
        }
        all.arrange_by_key(|edge| (!edge.reported, u32::MAX - edge.same));
        all
    }

    /// In a time series, a → b and b → a are two edges that can both be there.
    fn pair<'e>(&self, FoundEdge { from, to, .. }: &'e FoundEdge) -> [&'e str; 2] {
        if from <= to || self.claim == Some(Claim::Lagged) { [from, to] } else { [to, from] }
    }

    fn of(&self, edge: &FoundEdge, forms: &Forms, reported: bool) -> EdgeSupport {
        let (mut same, mut reversed, mut undirected, mut other, mut clauses) = (0, 0, 0, 0, Vec::new());
        for (form, count) in forms {
            let is_arrow = !edge.kind.is_symmetric();
            match form.kind {
                _ if is_same(form, edge) => same += count,
                kind if is_arrow && !kind.is_symmetric() && form.from != edge.from => reversed += count,
                EdgeKind::Undirected | EdgeKind::Unresolved if is_arrow => undirected += count,
                _ => {
                    other += count;
                    clauses.push(format!("{} in {count}", label(form)));
                }
            }
        }
        let absent = self.graphs.len() as u32 - same - reversed - undirected - other;
        clauses.splice(..0, counted([("reversed", reversed), ("undirected", undirected)]));
        clauses.extend(counted([("absent", absent)]).chain(self.rest.iter().cloned()));
        let mut sentence = format!("{} in {same} of {}", self.noun(edge.kind), self.total);
        if !clauses.is_empty() {
            sentence += &format!("; {}", clauses.join(", "));
        }
        let (FoundEdge { from, to, kind, .. }, label) = (edge.clone(), label(edge));
        EdgeSupport { from, to, kind, label, reported, same, reversed, undirected, other, absent, sentence }
    }

    fn noun(&self, kind: EdgeKind) -> &'static str {
        match (self.claim, kind) {
            (None, _) => "this direction",
            (Some(Claim::AncestralGraph), _) => "edge with these marks",
            (Some(Claim::TransitiveClosure), _) => "ancestor",
            (Some(Claim::Lagged), _) => "lagged edge with this sign",
            (_, EdgeKind::Directed) => "direct edge",
            _ => "undirected edge",
        }
    }
}

/// A clause for each count that is not 0.
pub fn counted<const N: usize>(counts: [(&str, u32); N]) -> impl Iterator<Item = String> {
    counts.into_iter().filter(|&(_, count)| count > 0).map(|(word, count)| format!("{word} in {count}"))
}

fn label(edge: &FoundEdge) -> String {
    let sign = edge.weight.map_or("", |weight| if weight < 0.0 { " (−)" } else { " (+)" });
    format!("{} {} {}{sign}", edge.from, edge.kind.symbol(), edge.to)
}

/// For two edges between the same variables.
fn is_same(a: &FoundEdge, b: &FoundEdge) -> bool {
    a.kind == b.kind && a.weight == b.weight && (a.from == b.from || a.kind.is_symmetric())
}
