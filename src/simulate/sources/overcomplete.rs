//! Independent sources seen through fewer sensors.

use std::f64::consts::PI;

use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::shapes::{check_shapes, cycled, draw_sources};
use super::{MAX_VARIABLES, SourceShape, SourcesKey};
use crate::error::{Error, Result, check_range};
use crate::random::{Purpose, normal, stream};
use crate::simulate::check_rows;
use crate::table::Dataset;

const TRIES: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Overcomplete {
    /// From 2 to 10. Default 2.
    pub sensors: u32,
    /// From the number of sensors to 24. Default 4.
    pub sources: u32,
    /// The sources take these in turn. Default: Laplace, exponential, uniform, bimodal.
    pub shapes: Vec<SourceShape>,
    /// With two sensors, each source's direction in degrees from the first axis. Default: none, so
    /// the seed draws directions that are well apart.
    pub directions: Vec<f64>,
    /// From 10 to 100,000. Default 50,000.
    pub rows: u32,
}

impl Default for Overcomplete {
    fn default() -> Self {
        Self { sensors: 2, sources: 4, shapes: SourceShape::mixed(), directions: Vec::new(), rows: 50_000 }
    }
}

impl Overcomplete {
    pub(crate) fn validate(&self) -> Result<()> {
        check_rows(self.rows)?;
        check_range("sensors", self.sensors, 2..=MAX_VARIABLES)?;
        check_range("the generator's sources", self.sources, self.sensors..=24)?;
        check_shapes(&self.shapes)?;
        if !self.directions.is_empty()
            && (self.sensors != 2 || self.directions.len() != self.sources as usize)
        {
            return Err(Error::InvalidExperiment(
                "data: directions are for two sensors, with one for each source".into(),
            ));
        }
        self.directions.iter().try_for_each(|&degrees| check_range("a direction", degrees, -360.0..=360.0))
    }

    pub(crate) fn generate(&self, seed: u32) -> (Dataset, SourcesKey) {
        let shapes = cycled(&self.shapes, self.sources as usize);
        let mixing = match &self.directions[..] {
            [] => self.random_mixing(seed),
            angles => DMatrix::from_fn(2, angles.len(), |axis, source| {
                [libm::cos, libm::sin][axis](angles[source].to_radians())
            }),
        };
        let values = &mixing * draw_sources(&shapes, self.rows as usize, seed, Purpose::Data);
        SourcesKey { mixing, ..SourcesKey::new(self.sensors as usize, shapes) }.with_data(&values)
    }

    /// Each unit column is drawn again until it is well apart from the earlier ones, or as far as luck allows.
    fn random_mixing(&self, seed: u32) -> DMatrix<f64> {
        let (sensors, sources, mut random) =
            (self.sensors as usize, self.sources as usize, stream(seed, Purpose::Mixing));
        let limit = libm::cos(if sensors == 2 { 0.5 * PI / sources as f64 } else { PI / 6.0 });
        let mut mixing = DMatrix::zeros(sensors, sources);
        for source in 0..sources {
            let (earlier, mut least_overlap) = (mixing.transpose(), f64::INFINITY);
            for _ in 0..TRIES {
                let column = DMatrix::from_fn(sensors, 1, |_, _| normal(&mut random)).normalize();
                let overlap = (&earlier * &column).amax();
                if overlap < least_overlap && least_overlap >= limit {
                    least_overlap = overlap;
                    mixing.column_mut(source).copy_from_slice(column.as_slice());
                }
            }
        }
        mixing
    }
}
