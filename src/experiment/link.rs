//! Links: `#v1.` and then the experiment as JSON, compressed with zlib and written in base64url.
//!
//! Every default is written out, so a link keeps its meaning when a default changes. zlib's
//! checksum tells a damaged link from a different experiment.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::{Data, Experiment, Sweep, VERSION, check_version};
use crate::error::{Error, Result, check_range};
use crate::json;
use crate::methods::Method;

const MAX_CHARACTERS: usize = 32_000;
const MAX_JSON_BYTES: usize = 256 << 10;
const MAX_RIVALS: u32 = 16;
const MAX_PARTS: u32 = 100;
const MAX_TITLE: u32 = 200;
const MAX_CAPTION: u32 = 2000;
const OVERSIZED: Error = Error::OversizedLink { limit: MAX_CHARACTERS };
const OVERSIZED_TABLE: Error = Error::TableTooLargeForLink { limit: MAX_CHARACTERS };

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Link {
    pub experiment: Experiment,
    pub options: LinkOptions,
}

/// How the page shows a linked experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct LinkOptions {
    /// Show the lab alone, without the site around it. Default false.
    pub embed: bool,
    /// Start as soon as the page opens. Default true.
    pub autorun: bool,
    /// Put a small table's cells into the link, for all who get it to read. Default false.
    #[serde(rename = "includeTable", skip_serializing_if = "std::ops::Not::not")]
    pub include_table: bool,
    /// The digest that the sender got, for the page to check its replay against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// The release that gave that digest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
    /// Whether a GPU gave it, in which case no replay is exact. Default false.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub gpu: bool,
    /// At most 16 other methods, for a lab that races them on the same data.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<Method>,
    /// Settings to vary over many seeds, in the lab's Sweep panel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Sweep>,
    /// The ids of the only controls to show. Left out, all show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub controls: Option<Vec<String>>,
    /// The ids of the only panels to show. Left out, all show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub panels: Option<Vec<String>>,
    /// Plain text above the lab, of at most 200 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Plain text under the title, of at most 2,000 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
    /// Left out, it follows the reader's system.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<Theme>,
    /// Hide the truth until the reader reveals it. Default false.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exercise: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Auto,
    Light,
    Dark,
}

impl Default for LinkOptions {
    fn default() -> Self {
        Self {
            embed: false,
            autorun: true,
            include_table: false,
            digest: None,
            release: None,
            gpu: false,
            rivals: Vec::new(),
            sweep: None,
            controls: None,
            panels: None,
            title: None,
            caption: None,
            theme: None,
            exercise: false,
        }
    }
}

impl Link {
    /// Unless the options include it, a user's table is replaced by its name and fingerprint. The
    /// queries about it are then left out too, since they hold its values.
    ///
    /// # Errors
    ///
    /// If the experiment or its sweep is not valid, or its table cannot be read.
    pub fn new(experiment: &Experiment, options: LinkOptions) -> Result<Self> {
        experiment.validate()?;
        options.check_sweep(experiment)?;
        let Some(csv) = experiment.data.as_csv()? else {
            return Ok(Self { experiment: experiment.clone(), options });
        };
        let (csv, queries) = if options.include_table {
            (csv.written_out()?.ok_or(OVERSIZED_TABLE)?, experiment.queries.clone())
        } else {
            (csv.stand_in()?, Vec::new())
        };
        let (data, method) = (Data::Csv(csv), experiment.method.clone());
        Ok(Self { experiment: Experiment { data, method, queries, ..*experiment }, options })
    }

    /// The part of the address from `#` on.
    ///
    /// # Errors
    ///
    /// [`Error::OversizedLink`] if it would not open again.
    pub fn fragment(&self) -> Result<String> {
        let json = serde_json::to_vec(self).expect("a link is plain data");
        let fragment = format!("#v{VERSION}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, 9)));
        if json.len() > MAX_JSON_BYTES || fragment.len() > MAX_CHARACTERS {
            let has_table = self.options.include_table && matches!(self.experiment.data, Data::Csv(_));
            Err(if has_table { OVERSIZED_TABLE } else { OVERSIZED })
        } else {
            Ok(fragment)
        }
    }

    /// Reads a whole address, or its fragment with or without the `#`.
    ///
    /// # Errors
    ///
    /// [`Error::DamagedLink`], [`Error::OversizedLink`], and those of [`Experiment::from_json`].
    pub fn parse(address: &str) -> Result<Self> {
        let fragment = address.split_once('#').map_or(address, |(_, fragment)| fragment).trim();
        if fragment.len() >= MAX_CHARACTERS {
            return Err(OVERSIZED);
        }
        let (version, payload) =
            fragment.strip_prefix('v').and_then(|rest| rest.split_once('.')).ok_or(Error::DamagedLink)?;
        check_version(version.parse().or(Err(Error::DamagedLink))?)?;
        let compressed = URL_SAFE_NO_PAD.decode(payload).or(Err(Error::DamagedLink))?;
        let json = decompress_to_vec_zlib_with_limit(&compressed, MAX_JSON_BYTES).map_err(|error| {
            if error.status == TINFLStatus::HasMoreOutput { OVERSIZED } else { Error::DamagedLink }
        })?;
        let Ok(Value::Object(mut parts)) = serde_json::from_slice(&json) else {
            return Err(Error::DamagedLink);
        };
        let mut part = |name| parts.shift_remove(name).ok_or(Error::DamagedLink);
        let experiment = Experiment::from_value(part("experiment")?)?;
        let options = LinkOptions::from_value(part("options")?)?;
        options.check_sweep(&experiment)?;
        Ok(Self { experiment, options })
    }
}

impl LinkOptions {
    pub(crate) fn from_value(value: Value) -> Result<Self> {
        let options: Self = json::read(&value)
            .map_err(|problem| Error::InvalidExperiment(format!("link options: {problem}")))?;
        check_range("the number of rivals", options.rivals.len() as u32, 0..=MAX_RIVALS)?;
        options.rivals.iter().try_for_each(Method::validate)?;
        let count = |ids: &Option<Vec<String>>| ids.as_ref().map_or(0, Vec::len) as u32;
        check_range("the number of controls", count(&options.controls), 0..=MAX_PARTS)?;
        check_range("the number of panels", count(&options.panels), 0..=MAX_PARTS)?;
        let length = |text: &Option<String>| text.as_ref().map_or(0, |text| text.chars().count()) as u32;
        check_range("the title’s length", length(&options.title), 0..=MAX_TITLE)?;
        check_range("the caption’s length", length(&options.caption), 0..=MAX_CAPTION)?;
        Ok(options)
    }

    pub(crate) fn check_sweep(&self, experiment: &Experiment) -> Result<()> {
        self.sweep.as_ref().map_or(Ok(()), |sweep| sweep.check(experiment))
    }
}
