//! Holds a finished fit's assumptions against its data, on a bounded sample of the rows.

mod bends;
mod feature;
mod noise;
mod sample;

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use self::sample::Sample;
use super::discovery::Flow;
use super::{Findings, Method};
use crate::graph::{Claim, EdgeKind, PartialGraph};
use crate::notice::{Notice, NoticeCode};
use crate::table::Rows;

/// Something that a method's answer rests on, held against the data.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Check {
    pub kind: CheckKind,
    /// The assumption in words.
    pub label: String,
    /// What speaks against it. Absent if nothing was found, which does not prove that it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub doubt: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CheckKind {
    Linear,
    IndependentNoise,
    NonGaussianNoise,
    LightTails,
    IndependentRows,
    /// Unlike the others, this is also in doubt where the assumptions hold and the search went wrong.
    GraphFits,
    /// The method's own test of its model.
    ModelFits,
}

impl CheckKind {
    fn label(self) -> &'static str {
        match self {
            Self::Linear => "Effects are linear",
            Self::IndependentNoise => "Noise terms are independent",
            Self::NonGaussianNoise => "Noise is far enough from Gaussian",
            Self::LightTails => "No column is ruled by outliers",
            Self::IndependentRows => "Rows are independent",
            Self::GraphFits => "The graph explains the correlations",
            Self::ModelFits => "The model fits the data",
        }
    }
}

impl Check {
    /// Nothing for a check that passes, repeats a notice of the method's own, or tests no assumption.
    pub(crate) fn notice(&self) -> Option<Notice> {
        use CheckKind::*;
        let is_new = !matches!(self.kind, NonGaussianNoise | ModelFits | GraphFits);
        self.doubt.as_ref().filter(|_| is_new).map(|doubt| NoticeCode::Misfit.says(doubt))
    }
}

/// What a method takes the data to be.
#[derive(Clone, Copy, PartialEq)]
enum Model {
    /// Linear, judged by correlations alone.
    Gaussian,
    /// Linear, with independent non-Gaussian noise.
    Lingam,
    /// Any function of the parents, plus independent noise.
    Additive,
    Flow,
    /// A linear mixture of independent sources.
    Sources,
    /// The method tests its model itself.
    Own,
}

/// The checks that suit a method, and the rows that they will need.
pub(crate) struct Audit {
    model: Model,
    /// Absent if the rows are too few to judge, or are generated as they are read.
    sample: Option<Sample>,
    assumptions: Vec<CheckKind>,
}

impl Audit {
    /// `has_row_order` is false where the order of the rows is known to mean nothing.
    pub fn new(method: &Method, rows: &Rows, has_row_order: bool) -> Self {
        use CheckKind::*;
        let (model, assumptions): (_, &[_]) = match method {
            Method::Fci(_) => (Model::Gaussian, &[Linear, LightTails]),
            Method::Pc(_) | Method::Sgs(_) | Method::Ges(_) => {
                (Model::Gaussian, &[Linear, LightTails, GraphFits])
            }
            Method::DirectLingam(_) | Method::IcaLingam(_) => {
                (Model::Lingam, &[Linear, IndependentNoise, NonGaussianNoise])
            }
            Method::GranDag(_) | Method::NotearsMlp(_) => (Model::Additive, &[IndependentNoise]),
            Method::OrderFlow(_) => (Model::Flow, &[IndependentNoise]),
            Method::FastIca(_) => (Model::Sources, &[IndependentNoise, ModelFits]),
            _ => (Model::Own, &[ModelFits]),
        };
        let mut assumptions = assumptions.to_vec();
        assumptions.extend((has_row_order && !method.reads_series()).then_some(IndependentRows));
        // The quicker the fit, the fewer rows its checks can afford.
        let most_rows = match method {
            Method::FastIca(_) => 500,
            Method::IcaLingam(_) => 1000,
            _ => 2000,
        };
        let sample = Sample::new(&rows.dataset, most_rows, assumptions.contains(&LightTails));
        Self { model, sample, assumptions }
    }

    /// Leaves out those that cannot be made, such as a check of the noise where there is no graph.
    pub fn checks(&self, findings: &Findings, flow: Option<&Flow>) -> Vec<Check> {
        let check = |&assumption: &CheckKind| {
            let doubt = self.doubt(assumption, findings, flow)?;
            Some(Check { kind: assumption, label: assumption.label().into(), doubt })
        };
        self.assumptions.iter().filter_map(check).collect()
    }

    fn doubt(
        &self,
        assumption: CheckKind,
        findings: &Findings,
        flow: Option<&Flow>,
    ) -> Option<Option<String>> {
        let own = findings.notices.iter().find(|notice| notice.code == NoticeCode::Misfit);
        let sample = self.sample.as_ref();
        Some(match assumption {
            CheckKind::ModelFits | CheckKind::NonGaussianNoise => own.map(|notice| notice.message.clone()),
            CheckKind::Linear => bends::doubt(sample?, &graph_of(findings)),
            CheckKind::LightTails => sample?.tail_doubt(),
            CheckKind::IndependentRows => sample?.order_doubt(),
            CheckKind::IndependentNoise if findings.claim == Some(Claim::Undecided) => return None,
            CheckKind::IndependentNoise | CheckKind::GraphFits => {
                noise::Noise::new(self.model, sample?, findings, flow)?.doubt()
            }
        })
    }
}

/// The found graph, with every edge that is not a plain arrow left undirected.
fn graph_of(findings: &Findings) -> PartialGraph {
    let mut graph = PartialGraph::empty(findings.variables.len());
    let position = |name: &String| findings.variables.iter().position(|other| other == name);
    for edge in findings.edges.iter().flatten() {
        let Some((from, to)) = position(&edge.from).zip(position(&edge.to)) else { continue };
        graph.join(from, to);
        if edge.kind == EdgeKind::Directed {
            graph.direct(from, to);
        }
    }
    graph
}
