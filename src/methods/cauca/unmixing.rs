//! A candidate as a model of the user's data.

use std::rc::Rc;

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use super::problem::Problem;
use super::task::Candidate;
use super::{LatentAnswer, LatentModel};
use crate::error::{Error, Result};
use crate::flows::latent::LatentFlow;
use crate::graph::Design;
use crate::methods::fitted::{Form, RowMap, Traced};
use crate::methods::query::is_beyond;
use crate::numbers::Numbers;
use crate::random::{Purpose, normal, stream};
use crate::stats::{Scale, mean};

pub const SHOWN_ROWS: usize = 1000;
const SAMPLES: usize = 400;

pub struct Unmixing {
    problem: Rc<Problem>,
    flow: LatentFlow,
    pub candidate: Candidate,
    /// The flow's latents have arbitrary units and signs. Ours are (latent − centre) / unit, with
    /// mean 0 and variance 1 over all environments, and signed so that interventions raise them.
    centres: Array1<f64>,
    units: Array1<f64>,
    /// The first held-out rows, in our latents.
    pub shown: Array2<f64>,
}

impl Unmixing {
    pub fn new(problem: Rc<Problem>, candidate: Candidate) -> Self {
        let (flow, _) = problem.flow(candidate.restart, candidate.family);
        let rows = problem.validation.slice(s![..SHOWN_ROWS.min(problem.validation.nrows()), ..]);
        let raw = flow.encode(&candidate.parameters, rows).mapv(f64::from);
        let centres = raw.mean_axis(Axis(0)).expect("there are held-out rows");
        let mut units = raw.std_axis(Axis(0), 0.0);
        for (node, unit) in units.iter_mut().enumerate() {
            let is_hit = |row: &usize| {
                let label = &problem.labels[problem.environments[problem.held_out[*row] as usize] as usize];
                problem.design.interventions.get(label).is_some_and(|target| target.nodes.contains(&node))
            };
            let shift: f64 =
                (0..raw.nrows()).filter(is_hit).map(|row| raw[[row, node]] - centres[node]).sum();
            *unit = unit.max(1e-30).copysign(shift + 0.0);
        }
        Self { shown: (raw - &centres) / &units, problem, flow, candidate, centres, units }
    }

    pub fn row_map(&self) -> RowMap {
        let scales = self.centres.iter().zip(&self.units).map(|(&centre, &spread)| Scale { centre, spread });
        let traced = Traced {
            input_scales: self.problem.scales.clone(),
            output_scales: scales.collect(),
            parameters: self.candidate.parameters.clone(),
            function: self.flow.encoder(),
        };
        RowMap::to_latents(self.problem.design.graph.names().to_vec(), Form::Traced(traced))
    }

    /// Each held-out row's noise under its own mechanisms.
    pub fn held_out_noise(&self) -> Array2<f64> {
        let (parameters, size) = (&self.candidate.parameters, self.problem.size());
        let mut rows = self.problem.validation.clone();
        rows.slice_mut(s![.., ..size]).assign(&self.flow.encode(parameters, self.problem.validation.view()));
        self.flow.noise(parameters, rows.view()).mapv(f64::from)
    }

    /// Samples the observational environment with one latent set, and with none.
    pub fn intervene(&self, node: usize, value: f64) -> Result<LatentAnswer> {
        let [natural, latents] = [None, Some((node, value))].map(|setting| self.sample(setting));
        let [baseline, observations] =
            [&natural, &latents].map(|latents| Numbers::columns(&self.decode(latents.view())));
        let shifts: Numbers =
            observations.iter().zip(&baseline).map(|(set, unset)| mean(set) - mean(unset)).collect();
        if value.abs() > 1e3 || shifts.iter().any(|shift| !shift.is_finite()) {
            return Err(Error::InvalidQuery("its value lies too far outside the latent's range".into()));
        }
        Ok(LatentAnswer {
            observations,
            latents: Numbers::columns(&latents),
            baseline,
            shifts,
            extrapolated: is_beyond(value, self.shown.column(node)),
        })
    }

    fn sample(&self, setting: Option<(usize, f64)>) -> Array2<f64> {
        let mut random = stream(self.problem.seed, Purpose::Samples);
        let noise = Array2::from_shape_simple_fn((SAMPLES, self.problem.size()), || normal(&mut random));
        let mut latents = Array2::zeros(noise.dim());
        for &node in self.problem.design.graph.order() {
            match setting {
                Some((set, value)) if set == node => latents.column_mut(node).fill(value),
                _ => {
                    let responses = self.respond_to(latents.view(), 0, &noise);
                    latents.column_mut(node).assign(&responses.column(node));
                }
            }
        }
        latents
    }

    fn respond_to(&self, latents: ArrayView2<f64>, environment: u32, noise: &Array2<f64>) -> Array2<f64> {
        let rows = self.problem.with_indicators(self.to_raw(latents).view(), |_| environment);
        let noise = (noise * self.units.signum()).mapv(|value| value as f32);
        self.to_ours(self.flow.respond(&self.candidate.parameters, rows.view(), noise.view()))
    }

    fn to_raw(&self, latents: ArrayView2<f64>) -> Array2<f32> {
        (&latents * &self.units + &self.centres).mapv(|value| value as f32)
    }

    fn to_ours(&self, raw: Array2<f32>) -> Array2<f64> {
        (raw.mapv(f64::from) - &self.centres) / &self.units
    }
}

impl LatentModel for Unmixing {
    fn design(&self) -> &Design {
        &self.problem.design
    }

    fn encode(&self, observations: ArrayView2<f64>) -> Array2<f64> {
        self.to_ours(
            self.flow.encode(&self.candidate.parameters, self.problem.standardise(observations).view()),
        )
    }

    fn decode(&self, latents: ArrayView2<f64>) -> Array2<f64> {
        let standard = self.flow.decode(&self.candidate.parameters, self.to_raw(latents).view());
        Array2::from_shape_fn(standard.dim(), |at| self.problem.scales[at.1].restore(standard[at].into()))
    }

    fn log_likelihood(&self, observations: ArrayView2<f64>, environments: &[u32]) -> Vec<f64> {
        let rows = self
            .problem
            .with_indicators(self.problem.standardise(observations).view(), |row| environments[row]);
        let log_volume = self.problem.log_volume();
        self.flow
            .log_likelihood(&self.candidate.parameters, rows.view())
            .into_iter()
            .map(|standard| standard - log_volume)
            .collect()
    }

    fn respond(&self, latents: ArrayView2<f64>, environment: u32, noise: f64) -> Array2<f64> {
        self.respond_to(latents, environment, &Array2::from_elem(latents.dim(), noise))
    }

    fn held_out(&self) -> &[u32] {
        &self.problem.held_out
    }
}
