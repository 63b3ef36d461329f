//! A fit's state as a report, in the user's names and units.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::engine::{Model, Objective, Sketch, Structure};
use super::measurement::Network;
use super::problem::Problem;
use super::search::Board;
use super::{Effects, SourcesTask, wording};
use crate::graph::{Claim, FoundEdge};
use crate::methods::Findings;
use crate::numbers::Numbers;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SourcesFindings {
    pub task: SourcesTask,
    /// The MMD² to the data, in multiples of what sampling noise alone would give. Near 1 is a match.
    pub misfit: f64,
    /// False if the data leave the answer open. A notice says why.
    pub identified: bool,
    /// Where the densities are given, in standard deviations from a source's mean.
    pub grid: Numbers,
    /// One for each entry of `mixing`.
    pub learned: Vec<LearnedSource>,
    /// The numbers of sources, or the factors, that were tried because none was given.
    pub compared: Vec<Compared>,
    /// Other graphs that fit about as well as `edges`.
    pub rivals: Vec<RivalGraph>,
    /// Under measurement error, the standard deviation of each sensor's noise. That of a variable
    /// with no children includes its own shock.
    pub sensor_noise: Numbers,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub series: Option<SeriesBaselines>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub effects: Option<Effects>,
}

/// A source with mean 0 and variance 1.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct LearnedSource {
    pub name: String,
    pub density: Numbers,
    /// The standard error of its direction among the whitened data, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub uncertainty: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Compared {
    pub count: u32,
    pub misfit: f64,
    /// How far it trails the chosen one, roughly in −2 ln(likelihood) with a price for size. Below 6 is a tie.
    pub gap: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct RivalGraph {
    pub edges: Vec<FoundEdge>,
    /// As in [`Compared`].
    pub gap: f64,
}

/// What regression alone makes of a subsampled series.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct SeriesBaselines {
    /// Causal steps from one row to the next, as given or as chosen.
    pub factor: u32,
    /// Each row regressed on the one before.
    pub var: Vec<FoundEdge>,
    /// The root of that matrix for this factor.
    pub root: Vec<FoundEdge>,
}

/// From −4 to 4, in steps of 0.1.
pub fn density_grid() -> Numbers {
    (-40..=40).map(|step| f64::from(step) / 10.0).collect()
}

pub(super) fn of(problem: &Problem, board: &Board) -> Findings {
    let (Some(sketch), Some(model)) = (&board.sketch, &board.model) else {
        return problem.standard.findings("Nothing has been fitted yet.".into());
    };
    let mut findings = problem.standard.findings(String::new());
    let rival = |(weights, gap): &(_, f64)| RivalGraph { edges: problem.edges(weights), gap: *gap };
    let mut details = SourcesFindings {
        task: problem.request.task,
        misfit: board
            .batch_misfit
            .unwrap_or_else(|| Objective { sketch, model, count: sketch.count() }.misfit()),
        identified: true,
        grid: density_grid(),
        learned: Vec::new(),
        compared: board.compared.clone(),
        rivals: board.rivals.iter().map(rival).collect(),
        sensor_noise: Numbers::default(),
        series: None,
        effects: None,
    };
    match &model.structure {
        Structure::Free(_) => {
            findings.mixing = Some(describe_sources(problem, board, sketch, model, &mut details));
            details.effects = (details.task == SourcesTask::CommonCause)
                .then(|| Effects::new(&problem.standard, &model.mixing()));
        }
        Structure::Noisy(_) => (findings.edges, findings.claim) = (Some(Vec::new()), Some(Claim::Undecided)),
        Structure::Graph { size, .. } => {
            let claim =
                if sketch.is_near_gaussian() || board.is_astray { Claim::Undecided } else { Claim::Dag };
            (findings.edges, findings.claim) = (Some(problem.edges(&model.weights())), Some(claim));
            let sensors = Network::sensors_of(model, *size).into_iter().zip(&problem.standard.scales);
            details.sensor_noise =
                sensors.map(|(noise, scale)| noise.variance().sqrt() * scale.spread).collect();
        }
        Structure::Series { var, factor } => {
            (findings.edges, findings.claim) = (Some(problem.edges(&model.weights())), Some(Claim::Lagged));
            let (factor, var, root) =
                (*factor as u32, problem.edges(&var.lag), problem.edges(var.root(*factor)));
            details.series = Some(SeriesBaselines { factor, var, root });
        }
    }
    let doubts = wording::doubts(board, sketch, model, &details);
    details.identified = doubts.is_empty();
    findings.notices.extend(doubts.into_iter().chain(wording::misfit(&details)));
    findings.verdict = wording::verdict(&findings, &details, sketch.is_near_gaussian(), board.is_astray);
    Findings { sources: Some(details), ..findings }
}

/// Scales each source to variance 1, and signs it so that its largest effect in standard units is positive.
fn describe_sources(
    problem: &Problem,
    board: &Board,
    sketch: &Sketch,
    model: &Model,
    details: &mut SourcesFindings,
) -> IndexMap<String, Numbers> {
    let mixing = model.mixing();
    let describe = |source: usize| {
        let (name, column, shape) = (format!("s{}", source + 1), mixing.column(source), model.shape(source));
        let factor = shape.spread().copysign(column[column.iamax()]);
        let reach = sketch.reach(&mixing, source) * shape.spread();
        let density = Numbers(shape.moved(shape.mean(), 1.0 / factor).densities(&details.grid, reach));
        let uncertainty = board.uncertainties.get(source).copied();
        details.learned.push(LearnedSource { name: name.clone(), density, uncertainty });
        (
            name,
            column
                .iter()
                .zip(&problem.standard.scales)
                .map(|(entry, scale)| entry * factor * scale.spread)
                .collect(),
        )
    };
    (0..mixing.ncols()).map(describe).collect()
}
