//! The linear maps that follow from a report, for the methods that keep no model of their own.

use indexmap::IndexMap;
use nalgebra::DMatrix;

use super::{Affine, Form, Linear, RowMap};
use crate::graph::{Claim, EdgeKind, FoundEdge, PartialGraph};
use crate::methods::standard::Standard;
use crate::methods::{Findings, Method};
use crate::numbers::Numbers;
use crate::table::Dataset;

/// Or else why there is none, as a sentence's end.
type Implied = Result<RowMap, &'static str>;

/// # Errors
///
/// The reason why these findings say nothing about a new row.
pub fn implied_by(method: &Method, findings: &Findings, data: &Dataset) -> Implied {
    let data = || Standard::new(data, 0).map_err(|_| "its rows leave a linear model undetermined");
    match (method, &findings.mixing, &findings.edges, findings.claim) {
        (Method::Fci(_), ..) => Err("it allows for hidden causes, so its graph has no equations"),
        (Method::GranDag(_) | Method::NotearsMlp(_), ..) => {
            Err("it keeps only the graph that its networks chose. Use order-flow for a model")
        }
        (_, Some(mixing), ..) => unmixing(mixing, &data()?),
        (_, _, None, _) | (.., None | Some(Claim::Undecided)) => Err("it is undecided about these data"),
        (_, _, Some(edges), Some(Claim::Lagged)) => {
            let series = findings.sources.as_ref().and_then(|sources| sources.series.as_ref());
            Ok(forecast(edges, series.map_or(1, |series| series.factor), &data()?))
        }
        (_, _, Some(edges), _) if findings.sources.is_some() => Ok(noisy_residuals(edges, &data()?)),
        (_, _, Some(edges), _) => {
            let is_gaussian = !matches!(method, Method::DirectLingam(_) | Method::IcaLingam(_));
            regressions(edges, is_gaussian, &data()?)
        }
    }
}

fn unmixing(mixing: &IndexMap<String, Numbers>, data: &Standard) -> Implied {
    // Standard units keep the inverse accurate.
    let standard = DMatrix::from_fn(data.size(), mixing.len(), |variable, source| {
        mixing[source][variable] / data.scales[variable].spread
    });
    let inverse = Some(standard).filter(DMatrix::is_square).and_then(DMatrix::try_inverse);
    let inverse = inverse.ok_or("with more sources than columns, a row does not determine their values")?;
    let weights = inverse.map_with_location(|_, variable, weight| weight / data.scales[variable].spread);
    Ok(RowMap::to_latents(mixing.keys().cloned().collect(), Form::Linear(centred(&weights, data))))
}

fn forecast(edges: &[FoundEdge], factor: u32, data: &Standard) -> RowMap {
    let (size, step) = (data.size(), weights_of(edges, data));
    let row = (1..factor).fold(step.clone(), |power, _| power * &step);
    let both = DMatrix::from_fn(2 * size, size, |to, from| [&step, &row][to / size][(to % size, from)]);
    let names = |ahead: &'static str| data.names.iter().map(move |name| format!("{name} next {ahead}"));
    let centres = centres(data);
    RowMap {
        about: format!("Predicts each variable one causal step ahead, and one row ({factor} of them) ahead."),
        outputs: names("step").chain(names("row")).collect(),
        form: Form::Linear(Linear::new(centres.clone(), Affine::new(&both, centres.repeat(2)))),
    }
}

fn noisy_residuals(edges: &[FoundEdge], data: &Standard) -> RowMap {
    let residuals = centred(&less_effects(&weights_of(edges, data)), data);
    let mut map = RowMap::to_noise(&data.names, Form::Linear(residuals));
    map.about += " That includes the sensors’ noise.";
    map
}

/// Least squares of each variable on its parents.
fn regressions(edges: &[FoundEdge], is_gaussian: bool, data: &Standard) -> Implied {
    let mut graph = PartialGraph::empty(data.size());
    for edge in edges {
        let (to, from) = ends(edge, data);
        graph.join(from, to);
        if edge.kind == EdgeKind::Directed {
            graph.direct(from, to);
        }
    }
    let is_plain = edges.iter().all(|edge| matches!(edge.kind, EdgeKind::Directed | EdgeKind::Undirected));
    let dag = graph.extension().filter(|_| is_plain).ok_or("no DAG has the edges that it found")?;

    let (mut weights, mut spreads) = (DMatrix::zeros(data.size(), data.size()), Vec::new());
    for child in 0..data.size() {
        let family: Vec<usize> = [child].into_iter().chain(dag.parents(child).iter()).collect();
        let block = data.correlation.select_rows(&family).select_columns(&family);
        let precision = block.cholesky().expect("no columns are collinear").inverse();
        let spread = |node: usize| data.scales[node].spread;
        for (at, &parent) in family.iter().enumerate().skip(1) {
            weights[(child, parent)] =
                -precision[(0, at)] / precision[(0, 0)] * spread(child) / spread(parent);
        }
        spreads.extend(is_gaussian.then(|| spread(child) / precision[(0, 0)].sqrt()));
    }
    let residuals = Linear { noise_spreads: spreads, ..centred(&less_effects(&weights), data) };
    let mut map = RowMap::to_noise(&data.names, Form::Linear(residuals));
    if edges.iter().any(|edge| edge.kind == EdgeKind::Undirected) {
        map.about += " Undirected edges take the directions of one DAG in the class, which is arbitrary.";
    }
    Ok(map)
}

/// As `(to, from)`.
fn ends(edge: &FoundEdge, data: &Standard) -> (usize, usize) {
    let position = |name| data.names.iter().position(|other| other == name).expect("edges join variables");
    (position(&edge.to), position(&edge.from))
}

fn weights_of(edges: &[FoundEdge], data: &Standard) -> DMatrix<f64> {
    let mut weights = DMatrix::zeros(data.size(), data.size());
    edges.iter().for_each(|edge| weights[ends(edge, data)] = edge.weight.unwrap_or(0.0));
    weights
}

fn less_effects(weights: &DMatrix<f64>) -> DMatrix<f64> {
    DMatrix::identity(weights.nrows(), weights.ncols()) - weights
}

fn centred(weights: &DMatrix<f64>, data: &Standard) -> Linear {
    Linear::new(centres(data), Affine::new(weights, vec![0.0; weights.nrows()]))
}

fn centres(data: &Standard) -> Vec<f64> {
    data.scales.iter().map(|scale| scale.centre).collect()
}
