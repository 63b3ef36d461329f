//! Where an experiment's data come from.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{Error, Result, check_range};
use crate::notice::Notice;
use crate::simulate::sources::{CommonCause, MeasurementError, Overcomplete, Subsampled};
use crate::simulate::{
    AnswerKey, CausalGraph, CausalPair, Equations, Moons, MultiNode, World, WorldTruth, plane,
};
use crate::table::{self, Column, ColumnRef, Dataset, Environment, Rows, Table};
use crate::tagged::tagged_enum;

const MAX_DRAWN_POINTS: u32 = 2000;
const UNNAMED_TABLE: &str = "table";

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
#[serde(deny_unknown_fields)]
pub struct TableData {
    /// Values by column name. NaN, infinity and null mark a missing value.
    #[serde(deserialize_with = "columns_with_gaps")]
    #[schemars(with = "IndexMap<String, Vec<Option<f64>>>")]
    #[tsify(type = "Record<string, ArrayLike<number | null>>")]
    pub columns: IndexMap<String, Vec<f64>>,
    /// The columns to use. Default: all numeric ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub select: Option<Vec<ColumnRef>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct CsvData {
    /// The file's contents. Give this or `bytes`; a link has neither.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Uint8Array | ArrayBuffer | Blob")]
    pub bytes: Option<Vec<u8>>,
    /// What a link calls the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The fingerprint that a link knows the table by. If it is given, the contents must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    /// The columns to use. Default: all numeric ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub select: Option<Vec<ColumnRef>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Drawn {
    /// At most 2,000 points, as `[x, y]`.
    pub points: Vec<[f64; 2]>,
}

fn columns_with_gaps<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<IndexMap<String, Vec<f64>>, D::Error> {
    let columns = IndexMap::<String, Vec<Option<f64>>>::deserialize(deserializer)?;
    let fill = |cells: Vec<Option<f64>>| cells.into_iter().map(|cell| cell.unwrap_or(f64::NAN)).collect();
    Ok(columns.into_iter().map(|(name, cells)| (name, fill(cells))).collect())
}

pub(super) struct Loaded {
    pub rows: Rows,
    pub key: Option<AnswerKey>,
    pub world: Option<WorldTruth>,
    pub notices: Vec<Notice>,
}

impl Loaded {
    fn new(rows: impl Into<Rows>, key: Option<AnswerKey>) -> Self {
        Self { rows: rows.into(), key, world: None, notices: Vec::new() }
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

    pub(super) fn load(self, seed: u32) -> Result<Loaded> {
        let generated = |(dataset, truth): (Dataset, _)| Loaded::new(dataset, Some(AnswerKey::Pair(truth)));
        let with_graph = |(dataset, key): (Dataset, _)| Loaded::new(dataset, Some(AnswerKey::Graph(key)));
        let with_sources = |(dataset, key): (Dataset, _)| Loaded::new(dataset, Some(AnswerKey::Sources(key)));
        let selected = |(dataset, notices): (Dataset, _)| Loaded { notices, ..Loaded::new(dataset, None) };
        Ok(match self {
            Self::Table(TableData { columns, select, environment }) => {
                selected(table_of(columns)?.select(select.as_deref(), environment.as_ref())?)
            }
            Self::Csv(data) => {
                selected(data.table()?.select(data.select.as_deref(), data.environment.as_ref())?)
            }
            Self::Drawn(drawn) => Loaded::new(plane(drawn.points), None),
            Self::Moons(moons) => generated(moons.generate(seed)),
            Self::Pair(pair) => generated(pair.generate(seed)),
            Self::Overcomplete(settings) => with_sources(settings.generate(seed)),
            Self::MeasurementError(settings) => with_sources(settings.generate(seed)),
            Self::Subsampled(settings) => with_sources(settings.generate(seed)),
            Self::CommonCause(settings) => with_sources(settings.generate(seed)),
            Self::Graph(graph) => with_graph(graph.generate(seed)?),
            Self::Equations(equations) => with_graph(equations.generate(seed)?),
            Self::MultiNode(world) => {
                let (rows, key) = world.generate(seed)?;
                Loaded::new(rows, Some(AnswerKey::Interventions(key)))
            }
            Self::World(world) => {
                let (dataset, truth) = world.generate(seed)?;
                Loaded { world: Some(truth), ..Loaded::new(dataset, None) }
            }
        })
    }

    /// For a user's table, a stand-in that holds its name and fingerprint but none of its cells.
    pub(super) fn stand_in(&self) -> Result<Option<Self>> {
        let (name, hash, select, environment) = match self {
            Self::Table(data) => (
                UNNAMED_TABLE,
                table_of(data.columns.clone())?.fingerprint(),
                &data.select,
                &data.environment,
            ),
            Self::Csv(data) => {
                let hash = match &data.hash {
                    Some(hash) => hash.clone(),
                    None => data.table()?.fingerprint(),
                };
                (data.name(), hash, &data.select, &data.environment)
            }
            _ => return Ok(None),
        };
        let (select, environment) = (select.clone(), environment.clone());
        Ok(Some(Self::Csv(CsvData {
            name: Some(name.into()),
            hash: Some(hash),
            select,
            environment,
            text: None,
            bytes: None,
        })))
    }
}

fn table_of(columns: IndexMap<String, Vec<f64>>) -> Result<Table> {
    Table::new(columns.into_iter().map(|(name, values)| Column::new(name, values)).collect())
}

impl CsvData {
    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(UNNAMED_TABLE)
    }

    fn table(&self) -> Result<Table> {
        let contents = self.bytes.as_deref().or(self.text.as_deref().map(str::as_bytes));
        let contents = contents.ok_or_else(|| match self.hash {
            Some(_) => Error::TableNeeded { name: self.name().into() },
            None => Error::InvalidExperiment("data: give the file's text or bytes".into()),
        })?;
        let label_column = match self.environment.as_ref().map(|environment| &environment.column) {
            Some(ColumnRef::Name(name)) => Some(name.clone()),
            // Positions count only the columns that reading keeps.
            Some(&ColumnRef::Position(at)) => {
                table::read(contents, None)?.columns.get(at).map(|column| column.name.clone())
            }
            None => None,
        };
        let table = table::read(contents, label_column.as_deref())?;
        if self.hash.as_ref().is_some_and(|hash| *hash != table.fingerprint()) {
            return Err(Error::DifferentTable { name: self.name().into() });
        }
        Ok(table)
    }
}
