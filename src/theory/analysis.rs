//! Puts the positive and the negative results together for one design.

use super::construction::Construction;
use super::proof::Proof;
use super::{Assumption, AssumptionStatus, Guarantee, Spurious, Theory, wording};
use crate::graph::Design;
use crate::simulate::WorldTruth;
use crate::simulate::world::Told;
use crate::table::Environments;

const INVERTIBLE: &str = "The observations are a smooth, invertible function of the latents.";
const DESIGN_IS_RIGHT: &str =
    "The fit is given the true graph, and every latent that an intervention changes.";

/// What theory says about a design.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub theory: Theory,
    construction: Option<Construction>,
}

impl Analysis {
    /// For a user's table, where the assumptions can only be stated.
    pub fn of_design(design: &Design) -> Self {
        Self::conclude(
            design,
            Proof::new(design, None),
            Construction::all(design, None),
            AssumptionStatus::Assumed,
        )
    }

    /// For a generated world whose fit is given the design `told`. The assumptions are checked.
    pub fn of_world(truth: &WorldTruth, told: &Design) -> Self {
        let is_unnamed = truth.told == Told::UnnamedTargets && !told.interventions.is_empty();
        if is_unnamed && !told.graph.is_empty() {
            return Self::of_wrong_design(told);
        }
        // With no edges, shuffled names describe the same world with its latents in another order.
        let design = if is_unnamed { &truth.design } else { told };
        let mut proof = Proof::new(design, Some(truth));
        if is_unnamed {
            if proof.results.shift_remove("Proposition 4.6") {
                proof.results.insert("Proposition E.6");
            }
            proof.leave_unordered((0..truth.model.latents()).collect());
        }
        Self::conclude(design, proof, Construction::all(design, Some(truth)), AssumptionStatus::Holds)
    }

    /// For a fit that is knowingly given something other than the truth, such as a baseline.
    pub fn of_wrong_design(design: &Design) -> Self {
        let mut analysis =
            Self::conclude(design, Proof::empty(design, None), Vec::new(), AssumptionStatus::Fails);
        analysis.theory.summary =
            "No known result applies, because the fit is not given the true graph and targets.".into();
        analysis.theory.assumptions.retain(|assumption| assumption.statement == DESIGN_IS_RIGHT);
        analysis
    }

    /// Wrong solutions for the world that this analysis is of, if any are known.
    pub fn spurious(&self, truth: &WorldTruth, environments: &Environments) -> Option<Spurious> {
        self.construction.map(|construction| Spurious::new(&construction, truth, environments))
    }

    fn conclude(
        design: &Design,
        proof: Proof,
        constructions: Vec<Construction>,
        premises: AssumptionStatus,
    ) -> Self {
        let Proof { allowed, mut guarantees, interchangeable, results, assumptions, .. } = proof;
        let is_open = |&node: &usize| guarantees[node] == Guarantee::NoKnownResult;
        let construction = constructions
            .iter()
            .find(|found| found.moved().iter().any(is_open))
            .or(constructions.first())
            .copied();
        for &node in construction.iter().flat_map(Construction::moved) {
            if guarantees[node] == Guarantee::NoKnownResult {
                guarantees[node] = Guarantee::NotIdentifiable;
            }
        }
        let premise = |statement: &str| Assumption { statement: statement.into(), status: premises };
        let row = |allowed: &Vec<usize>| (0..guarantees.len()).map(|node| allowed.contains(&node)).collect();
        let mut theory = Theory {
            verdict: guarantees.iter().copied().max().unwrap_or(Guarantee::NoKnownResult),
            summary: String::new(),
            results: results.into_iter().map(String::from).collect(),
            latents: design.graph.names().to_vec(),
            dependence: allowed.iter().map(row).collect(),
            guarantees,
            interchangeable,
            assumptions: [INVERTIBLE, DESIGN_IS_RIGHT].map(premise).into_iter().chain(assumptions).collect(),
        };
        theory.summary =
            wording::summary(&theory, construction.as_ref(), premises == AssumptionStatus::Assumed);
        Self { theory, construction }
    }
}
