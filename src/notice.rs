//! Things that a user should know about a result that still stands.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Notice {
    pub code: NoticeCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, Tsify, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum NoticeCode {
    SkippedLines,
    NoHeader,
    UnreadableText,
    AssumedDecimals,
    DoubtfulLabel,
    RowCounter,
    NearlyCollinear,
    DroppedColumn,
    DroppedRows,
    Subsampled,
    FewValues,
    Misfit,
    NotIdentifiable,
    UnknownEnvironment,
    NoGpuWork,
    GpuLost,
    StoppedEarly,
}

impl NoticeCode {
    pub fn says(self, message: impl Into<String>) -> Notice {
        Notice { code: self, message: message.into() }
    }
}
