//! Each classical method's options, and the algorithm that they start.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::problem::Problem;
use super::{fci, ges, lingam, pc};
use crate::error::{Result, check_range};
use crate::graph::{Claim, Knowledge};
use crate::methods::{Estimator, Fit, ica};
use crate::table::Dataset;

const LEAST_ROWS: usize = 10;

macro_rules! tests_independence {
    ($options:ident, $label:literal, $claim:expr, $algorithm:path) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
        #[serde(default, deny_unknown_fields)]
        pub struct $options {
            /// A p-value above this removes an edge. From 1e-12 to 0.9999. The default, null, is
            /// 0.01 times the share of pairs of columns that are correlated.
            #[tsify(type = "number | null")]
            pub alpha: Option<f64>,
            pub knowledge: Knowledge,
        }

        impl Estimator for $options {
            fn validate(&self) -> Result<()> {
                self.alpha.map_or(Ok(()), |alpha| check_range("alpha", alpha, 1e-12..=0.9999))
            }

            fn start(&self, data: &Dataset, _seed: u32) -> Result<Box<dyn Fit>> {
                let alpha = self.alpha;
                Problem::fit($label, data, LEAST_ROWS, &self.knowledge, $claim, move |problem| {
                    Box::pin($algorithm(problem, alpha))
                })
            }
        }
    };
}

tests_independence!(PcOptions, "pc", Claim::EquivalenceClass, pc::pc);
tests_independence!(SgsOptions, "sgs", Claim::EquivalenceClass, pc::sgs);
tests_independence!(FciOptions, "fci", Claim::AncestralGraph, fci::fci);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct GesOptions {
    /// An edge's cost as a multiple of plain BIC's, from 0.001 to 100. The default, null, is an
    /// extended BIC, which grows with the number of columns.
    #[tsify(type = "number | null")]
    pub penalty: Option<f64>,
    pub knowledge: Knowledge,
}

impl Estimator for GesOptions {
    fn validate(&self) -> Result<()> {
        self.penalty.map_or(Ok(()), |penalty| check_range("penalty", penalty, 0.001..=100.0))
    }

    fn start(&self, data: &Dataset, _seed: u32) -> Result<Box<dyn Fit>> {
        let penalty = self.penalty;
        Problem::fit("ges", data, LEAST_ROWS, &self.knowledge, Claim::EquivalenceClass, move |problem| {
            Box::pin(ges::ges(problem, penalty))
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct DirectLingamOptions {
    pub knowledge: Knowledge,
}

impl Estimator for DirectLingamOptions {
    fn validate(&self) -> Result<()> {
        Ok(())
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        Problem::fit("direct-lingam", data, ica::LEAST_ROWS, &self.knowledge, Claim::Dag, move |problem| {
            Box::pin(lingam::direct(problem, seed))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct IcaLingamOptions {
    /// The most iterations of FastICA, from 1 to 1,000. Default 300.
    pub iterations: u32,
    pub knowledge: Knowledge,
}

impl Default for IcaLingamOptions {
    fn default() -> Self {
        Self { iterations: ica::USUAL_ITERATIONS, knowledge: Knowledge::default() }
    }
}

impl Estimator for IcaLingamOptions {
    fn validate(&self) -> Result<()> {
        ica::check_iterations(self.iterations)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        let iterations = self.iterations;
        Problem::fit("ica-lingam", data, ica::LEAST_ROWS, &self.knowledge, Claim::Dag, move |problem| {
            Box::pin(lingam::by_ica(problem, iterations, seed))
        })
    }
}
