//! Where an experiment's data come from.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{CsvData, TableData};
use crate::deferred::deferred;
use crate::error::{Error, Result, check_range};
use crate::notice::Notice;
use crate::simulate::sources::{CommonCause, MeasurementError, Overcomplete, Subsampled};
use crate::simulate::{
    AnswerKey, CausalGraph, CausalPair, Equations, Moons, MultiNode, World, WorldTruth, plane,
};
use crate::table::Rows;
use crate::tagged::tagged_enum;

const MAX_DRAWN_POINTS: u32 = 2000;

tagged_enum! {
    /// A user's table, or a generator with its settings.
    pub enum Data by "kind" {
        /// Columns of numbers.
        "table" => Table(TableData),
        /// Delimited text.
        "csv" => Csv(CsvData),
        /// Points placed by hand. Unlike a table, they go into links.
        "drawn" => Drawn(Drawn),
        /// Typed structural equations.
        "equations" => Equations(Equations),
        /// Two interleaved half circles, in which neither variable causes the other.
        "moons" => Moons(Moons),
        /// A cause x and its effect y.
        "pair" => Pair(CausalPair),
        /// Causal latents under interventions, seen through a nonlinear mixture.
        "world" => World(World),
        /// Causal latents under interventions on several at once, seen through a linear mixture.
        "multi-node" => MultiNode(MultiNode),
        /// Independent sources, mixed into fewer columns.
        "overcomplete" => Overcomplete(Overcomplete),
        /// A linear graph read by noisy sensors.
        "measurement-error" => MeasurementError(MeasurementError),
        /// Every k-th state of a linear series.
        "subsampled" => Subsampled(Subsampled),
        /// A cause and its effect, with a hidden cause of both.
        "common-cause" => CommonCause(CommonCause),
        /// Observed variables that follow a drawn or random graph.
        "graph" => Graph(CausalGraph),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Drawn {
    /// At most 2,000 points, as `[x, y]`.
    pub points: Vec<[f64; 2]>,
}

pub(crate) struct Loaded {
    pub rows: Rows,
    pub key: Option<AnswerKey>,
    pub world: Option<WorldTruth>,
    pub notices: Vec<Notice>,
    /// How many copies of a run may each hold these data.
    pub most_copies: u32,
}

impl Loaded {
    fn new(rows: impl Into<Rows>) -> Self {
        Self { rows: rows.into(), key: None, world: None, notices: Vec::new(), most_copies: u32::MAX }
    }

    fn keyed<Key>((rows, key): (impl Into<Rows>, Key), kind: fn(Key) -> AnswerKey) -> Self {
        Self { key: Some(kind(key)), ..Self::new(rows) }
    }

    fn from_table(mut data: CsvData) -> Result<Self> {
        let table = data.read()?;
        // Held here alone, the table gives up its cells without a copy.
        (data.text, data.bytes, data.table) = (None, None, None);
        let most_copies = table.most_copies();
        let (dataset, notices) = table.select(data.select.as_deref(), data.environment.as_ref())?;
        Ok(Self { notices, most_copies, ..Self::new(dataset) })
    }
}

impl Data {
    pub(super) fn validate(&self) -> Result<()> {
        match self {
            Self::Csv(CsvData { text: Some(_), bytes: Some(_), .. }) => {
                Err(Error::InvalidExperiment("data: give text or bytes, not both".into()))
            }
            Self::Table(_) | Self::Csv(_) => Ok(()),
            Self::Drawn(Drawn { points }) => {
                check_range("the number of drawn points", points.len() as u32, 0..=MAX_DRAWN_POINTS)?;
                points
                    .as_flattened()
                    .iter()
                    .try_for_each(|&value| check_range("a drawn point", value, -1e6..=1e6))
            }
            Self::Equations(equations) => equations.validate(),
            Self::Moons(moons) => moons.validate(),
            Self::Pair(pair) => pair.validate(),
            Self::World(world) => world.validate(),
            Self::MultiNode(world) => world.validate(),
            Self::Overcomplete(settings) => settings.validate(),
            Self::MeasurementError(settings) => settings.validate(),
            Self::Subsampled(settings) => settings.validate(),
            Self::CommonCause(settings) => settings.validate(),
            Self::Graph(graph) => graph.validate(),
        }
    }

    pub(crate) async fn load(self, seed: u32) -> Result<Loaded> {
        match self {
            Self::Table(data) => {
                deferred!(tables, |data: TableData| -> Result<Loaded> {
                    Loaded::from_table(data.into_csv()?)
                })
            }
            Self::Csv(data) => {
                deferred!(tables, |data: CsvData| -> Result<Loaded> { Loaded::from_table(data) })
            }
            Self::Drawn(drawn) => Ok(Loaded::new(plane(drawn.points))),
            Self::Moons(moons) => Ok(Loaded::keyed(moons.generate(seed), AnswerKey::Pair)),
            Self::Pair(pair) => Ok(Loaded::keyed(pair.generate(seed), AnswerKey::Pair)),
            Self::Overcomplete(world) => {
                deferred!(sources, |world: Overcomplete, seed: u32| -> Result<Loaded> {
                    Ok(Loaded::keyed(world.generate(seed), AnswerKey::Sources))
                })
            }
            Self::MeasurementError(world) => {
                deferred!(sources, |world: MeasurementError, seed: u32| -> Result<Loaded> {
                    Ok(Loaded::keyed(world.generate(seed), AnswerKey::Sources))
                })
            }
            Self::Subsampled(world) => deferred!(sources, |world: Subsampled, seed: u32| -> Result<Loaded> {
                Ok(Loaded::keyed(world.generate(seed), AnswerKey::Sources))
            }),
            Self::CommonCause(world) => {
                deferred!(sources, |world: CommonCause, seed: u32| -> Result<Loaded> {
                    Ok(Loaded::keyed(world.generate(seed), AnswerKey::Sources))
                })
            }
            Self::Graph(world) => {
                deferred!(graph, |world: CausalGraph, seed: u32| -> Result<Loaded> {
                    Ok(Loaded::keyed(world.generate(seed)?, AnswerKey::Graph))
                })
            }
            Self::Equations(world) => {
                deferred!(graph, |world: Equations, seed: u32| -> Result<Loaded> {
                    Ok(Loaded::keyed(world.generate(seed)?, AnswerKey::Graph))
                })
            }
            Self::MultiNode(world) => {
                deferred!(interventions, |world: MultiNode, seed: u32| -> Result<Loaded> {
                    Ok(Loaded::keyed(world.generate(seed)?, AnswerKey::Interventions))
                })
            }
            Self::World(world) => deferred!(components, |world: World, seed: u32| -> Result<Loaded> {
                let (dataset, truth) = world.generate(seed)?;
                Ok(Loaded { world: Some(truth), ..Loaded::new(dataset) })
            }),
        }
    }

    /// The same data, with any file read, so that many runs can share that work.
    pub(super) fn read_once(self) -> Result<Self> {
        Ok(match self {
            Self::Table(data) => Self::Csv(data.into_csv()?),
            Self::Csv(data) => {
                Self::Csv(CsvData { table: Some(data.read()?), text: None, bytes: None, ..data })
            }
            generator => generator,
        })
    }

    /// Present for a user's table.
    pub(crate) fn as_csv(&self) -> Result<Option<Cow<'_, CsvData>>> {
        Ok(match self {
            Self::Table(data) => Some(Cow::Owned(data.clone().into_csv()?)),
            Self::Csv(data) => Some(Cow::Borrowed(data)),
            _ => None,
        })
    }
}
