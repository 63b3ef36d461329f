//! Every way in which Unmix refuses, each with a message that says what to do.

use std::ops::RangeInclusive;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Error {
    #[error("The experiment cannot be read: {0}.")]
    InvalidExperiment(String),

    #[error(
        "This is a version {0} experiment, and this release reads version 1. Open it with a newer Unmix."
    )]
    UnsupportedVersion(u64),

    #[error("Set {option} between {min} and {max}; it is now {value}.")]
    OutOfRange { option: &'static str, value: f64, min: f64, max: f64 },

    #[error("This link is damaged, perhaps cut short when it was copied. Ask for the whole link again.")]
    DamagedLink,

    #[error("This link is too large: a link holds at most {limit} characters.")]
    OversizedLink { limit: usize },

    #[error(
        "The table does not fit into a link, which holds {limit} characters: about 5,000 cells. Send the file along with a link that leaves it out."
    )]
    TableTooLargeForLink { limit: usize },

    #[error("This experiment uses the table \"{name}\", which is not in the link. Open that file to run it.")]
    TableNeeded { name: String },

    #[error(
        "This file is not the table \"{name}\" that the experiment was made with: their contents differ."
    )]
    DifferentTable { name: String },

    #[error(
        "The table is too large: the limit is {limit} {unit}. Keep only the rows and columns that you need."
    )]
    OversizedTable { limit: usize, unit: &'static str },

    #[error("The table cannot be read: {0}.")]
    InvalidTable(String),

    #[error(
        "Column \"{column}\" has \"{text}\" on line {line}, which is not a number. Correct it, or leave the cell empty."
    )]
    NotANumber { column: String, text: String, line: usize },

    #[error("The table has no column {wanted}. Its columns are {columns}.")]
    UnknownColumn { wanted: String, columns: String },

    #[error("More than one column is called \"{column}\". Give each its own name.")]
    RepeatedColumn { column: String },

    #[error(
        "No row has the observational label \"{label}\" in column \"{column}\". Its labels are {labels}."
    )]
    UnknownEnvironment { column: String, label: String, labels: String },

    #[error(
        "Column \"{column}\" has more than {limit} different labels, which is too many environments. Choose another column."
    )]
    TooManyLabels { column: String, limit: usize },

    #[error(
        "None of the {rows} rows is left after dropping those with {lack}. Leave out the emptiest columns."
    )]
    NoCompleteRows { rows: usize, lack: String },

    #[error("This method needs at least two numeric columns, and the table has {found}.")]
    TooFewColumns { found: String },

    #[error("This method compares two columns, and the table has {count}: {columns}. Select two of them.")]
    TooManyColumns { count: usize, columns: String },

    #[error("{method} takes at most {limit} columns, and the table has {count}. {advice}.")]
    TooManyVariables { method: &'static str, limit: usize, count: usize, advice: String },

    #[error("This method needs at least {needed} complete rows, and there are {rows}.")]
    TooFewRows { rows: usize, needed: usize },

    #[error(
        "Column \"{column}\" is {value} in all {rows} rows used, so nothing can be learned from it. Choose another column."
    )]
    ConstantColumn { column: String, value: f64, rows: usize },

    #[error("The equations fail on line {line}, column {column}, at “{excerpt}”: {problem}.")]
    InvalidEquation { line: usize, column: usize, excerpt: String, problem: String },

    #[error("The graph cannot be used: {0}.")]
    InvalidGraph(String),

    #[error("The graph has the cycle {cycle}. Remove one of these edges.")]
    CyclicGraph { cycle: String },

    #[error("The background knowledge contradicts itself: {0}.")]
    ContradictoryKnowledge(String),

    #[error("Environment \"{environment}\" intervenes on \"{target}\", and the latents are {latents}.")]
    UnknownTarget { environment: String, target: String, latents: String },

    #[error("The design does not match the data: {0}.")]
    DesignMismatch(String),

    #[error(
        "The columns {columns} are linear functions of each other, so their effects cannot be told apart. Leave one out."
    )]
    CollinearColumns { columns: String },

    #[error(
        "This method compares environments, and no environment column is chosen. Name the column that says which environment each row is from."
    )]
    NoEnvironments,

    #[error(
        "There is only one environment, \"{label}\". This method needs rows recorded under interventions too."
    )]
    OneEnvironment { label: String },

    #[error(
        "Too few environments: {latents} latents need at least {latents} environments with interventions, and the data have {interventions}."
    )]
    TooFewEnvironments { latents: usize, interventions: usize },

    #[error(
        "Environment \"{label}\" has {rows} rows, and the data have {variables} dimensions. Each environment needs more rows than dimensions."
    )]
    SmallEnvironment { label: String, rows: usize, variables: usize },

    #[error(
        "In environment \"{label}\" some mix of the variables does not vary. This method needs interventions that leave each target some noise."
    )]
    FlatEnvironment { label: String },

    #[error(
        "latentCount is {count}, and the data span {span} dimensions. Leave it out to have it estimated."
    )]
    WrongLatentCount { count: usize, span: usize },

    #[error("The data have at least {latents} latents, and the limit is {limit}.")]
    TooManyLatents { latents: usize, limit: usize },

    #[error(
        "umni-paper's search is exponential: with {interventions} interventional environments it would take about {duration}, and the limit is {limit}. Use umni, which copes."
    )]
    SearchTooLong { interventions: usize, limit: usize, duration: String },

    #[error(
        "{sources} sources are too many to tell apart in {columns} columns. Ask for at most {limit}, or leave the number out to have it suggested."
    )]
    TooManySources { sources: usize, columns: usize, limit: usize },

    #[error(
        "{sources} sources cannot fill {columns} independent columns. Ask for at least {columns}, or select fewer columns."
    )]
    TooFewSources { sources: usize, columns: usize },

    #[error(
        "The series is not stable: from row to row, part of it is multiplied by {radius:.3}, so it drifts or grows. Take differences, or remove the trend."
    )]
    UnstableSeries { radius: f64 },

    #[error(
        "Part of the series follows exactly from the row before, so it has no shocks to learn from. Leave out any counter or lagged copy of a column."
    )]
    PredictableSeries,

    #[error(
        "This method needs at least {needed} pairs of adjacent rows, and gaps in the series leave {pairs}."
    )]
    BrokenSeries { pairs: usize, needed: usize },

    #[error("The run has not finished, so it has no files yet.")]
    Unfinished,

    #[error("This run has no file \"{name}\". Its files are {names}.")]
    UnknownExport { name: String, names: String },

    #[error(
        "The file would have {size} {unit}, and the limit is {limit}. Use fewer rows, or a smaller model."
    )]
    OversizedExport { size: u64, limit: usize, unit: &'static str },

    #[error("{method} has no model to apply to new rows: {reason}.")]
    NothingToApply { method: &'static str, reason: &'static str },

    #[error("The model cannot be read: {0}.")]
    InvalidModel(String),

    #[error("The sweep cannot be run: {0}.")]
    InvalidSweep(String),

    #[error("The question cannot be answered: {0}.")]
    InvalidQuery(String),

    #[error(
        "Training diverged by step {step}: the loss blew up. Lower the learning rate, which is now {learning_rate}."
    )]
    Diverged { step: u32, learning_rate: f64 },

    #[error(
        "Every restart diverged. Look for extreme outliers, and for columns that take only a few values."
    )]
    NoFit,

    #[error("The GPU was asked for, but there is no WebGPU adapter here. Run on the CPU instead.")]
    NoGpu,

    #[error("A part of Unmix could not be downloaded. Check the connection, then reload the page.")]
    NotDownloaded,
}

impl Error {
    /// The variant's name in kebab case, such as `"out-of-range"`.
    pub fn code(&self) -> &'static str {
        self.into()
    }
}

/// Refuses a value that is NaN or outside its documented range.
pub(crate) fn check_range<T: Into<f64> + Copy>(
    option: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    let (value, min, max) = (value.into(), (*range.start()).into(), (*range.end()).into());
    if (min..=max).contains(&value) { Ok(()) } else { Err(Error::OutOfRange { option, value, min, max }) }
}

/// The first few names, in quotes, for a message.
pub(crate) fn quoted_list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const SHOWN: usize = 8;
    let mut names = names.into_iter();
    let list = names.by_ref().take(SHOWN).map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// Such as "1 edge" or "3 edges", for a message.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
