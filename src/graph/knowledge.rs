//! What the user knows about a graph before seeing the data.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Dag, Edge};
use crate::error::{Error, Result};

/// It holds whatever the data say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Knowledge {
    /// Edges that the graph must have.
    pub required: Vec<Edge>,
    /// Edges that it must not have. The reverse of each is still allowed.
    pub forbidden: Vec<Edge>,
    /// Groups of variables, earliest first. No edge leads from a later group to an earlier one.
    pub tiers: Vec<Vec<String>>,
}

/// [`Knowledge`] without contradictions, by the variables' positions.
#[derive(Clone, Debug)]
pub struct Constraints {
    /// `[from][to]`
    allowed: Vec<Vec<bool>>,
    /// `[earlier][later]`
    ordered: Vec<Vec<bool>>,
    required: Dag,
}

impl Knowledge {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// # Errors
    ///
    /// [`Error::InvalidGraph`] for an unknown name, [`Error::CyclicGraph`] and
    /// [`Error::ContradictoryKnowledge`].
    pub fn resolve(&self, names: &[String]) -> Result<Constraints> {
        let required = Dag::new(names, &self.required)?;
        let mut tiers = vec![None; names.len()];
        for (tier, name) in
            self.tiers.iter().enumerate().flat_map(|(at, tier)| tier.iter().map(move |name| (at, name)))
        {
            if tiers[required.position(name)?].replace(tier).is_some_and(|other| other != tier) {
                return Err(Error::ContradictoryKnowledge(format!("\"{name}\" is in two tiers")));
            }
        }
        let is_later = |a: usize, b: usize| tiers[a].zip(tiers[b]).is_some_and(|(a, b)| a > b);

        let mut allowed = vec![vec![true; names.len()]; names.len()];
        for (to, name) in names.iter().enumerate() {
            let lineage = required.lineage(to);
            if let Some(&ancestor) = lineage.iter().find(|&&ancestor| is_later(ancestor, to)) {
                return Err(Error::ContradictoryKnowledge(format!(
                    "required edges lead from \"{}\" to \"{name}\", which is in an earlier tier",
                    names[ancestor]
                )));
            }
            lineage.into_iter().for_each(|ancestor| allowed[to][ancestor] = false);
            (0..names.len()).filter(|&from| is_later(from, to)).for_each(|from| allowed[from][to] = false);
        }
        let before = |a: usize| (0..names.len()).map(|b| a != b && !allowed[b][a]).collect();
        let ordered = (0..names.len()).map(before).collect();
        for edge in &self.forbidden {
            if self.required.contains(edge) {
                let Edge { from, to } = edge;
                return Err(Error::ContradictoryKnowledge(format!(
                    "\"{from}\" → \"{to}\" is both required and forbidden"
                )));
            }
            allowed[required.position(&edge.from)?][required.position(&edge.to)?] = false;
        }
        Ok(Constraints { allowed, ordered, required })
    }
}

impl Constraints {
    /// False for a forbidden edge, one against the tiers, and one that closes a cycle of required edges.
    pub fn allows(&self, from: usize, to: usize) -> bool {
        self.allowed[from][to]
    }

    /// Whether the tiers or the required edges put `a` before `b` in the causal order.
    pub fn precedes(&self, a: usize, b: usize) -> bool {
        self.ordered[a][b]
    }

    pub fn requires(&self, from: usize, to: usize) -> bool {
        self.required.parents(to).contains(&from)
    }

    pub fn required(&self) -> &Dag {
        &self.required
    }
}
