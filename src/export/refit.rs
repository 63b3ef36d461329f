//! The experiment as a file, and its twin that gets the same fit from the exported data.

use super::{Exports, json, snippets};
use crate::compute::{Backend, BackendChoice};
use crate::error::Result;
use crate::experiment::{CsvData, Data, Experiment, Loaded, Report};
use crate::methods::Method;
use crate::methods::umni::ScoreSource;
use crate::table::{ColumnRef, Dataset, Environment};

pub const DATA: &str = "data.csv";

/// The experiment without a table's cells, its rows, and a name for their environment column.
pub fn reload(experiment: &Experiment, report: &Report) -> Result<(Experiment, Loaded, Option<String>)> {
    let (named, source, mut column) = match experiment.data.as_csv()? {
        None => (experiment.data.clone(), experiment.data.clone(), "environment".to_owned()),
        Some(csv) => {
            let table = csv.read()?;
            let position = csv.environment.as_ref().map(|environment| table.find(&environment.column));
            let column = position.transpose()?.map(|at| table.columns()[at].name.clone()).unwrap_or_default();
            let read = CsvData { table: Some(table), ..csv.without_contents() };
            (Data::Csv(read.stand_in()?), Data::Csv(read), column)
        }
    };
    // Nothing is waited for, since the run has already fetched the code for these data.
    let loaded = pollster::block_on(source.load(experiment.seed))?;
    while loaded.rows.dataset.names.contains(&column) {
        column.push('_');
    }
    let column = loaded.rows.dataset.environments.as_ref().map(|_| column);
    // Only the CPU replays exactly, so a result from it is pinned to it.
    let backend = if report.backend.kind == Backend::Cpu { BackendChoice::Cpu } else { experiment.backend };
    let (method, queries) = (experiment.method.clone(), experiment.queries.clone());
    Ok((Experiment { data: named, backend, method, queries, ..*experiment }, loaded, column))
}

pub fn add_to(exports: &mut Exports, experiment: &Experiment, data: &Dataset, environment: Option<&str>) {
    let is_table = matches!(experiment.data, Data::Csv(_));
    let table = if is_table { " It names the table, and holds none of its cells." } else { "" };
    exports.add_text(
        "experiment.json",
        &format!("The experiment, with every default.{table}"),
        json(experiment),
    );

    let refit = on_exported_data(experiment, data, environment).filter(|_| exports.file(DATA).is_ok());
    if let Some(refit) = &refit {
        exports.add_text("refit.json", "The experiment that gets the same fit from data.csv.", json(refit));
    }
    if let Some(repeated) = if is_table { refit.as_ref() } else { Some(experiment) } {
        let needs = if is_table { " It reads data.csv." } else { "" };
        let (json, table) = (json(repeated), is_table.then_some(DATA));
        let (script, command) = (snippets::javascript(&json, table), snippets::shell(&json, table));
        exports.add_text("repeat.mjs", &format!("Repeats the run in JavaScript.{needs}"), script);
        exports.add_text("repeat.sh", &format!("Repeats the run on the command line.{needs}"), command);
    }
}

/// What a generator tells the method beside the rows becomes its options. Scores cannot.
fn on_exported_data(experiment: &Experiment, data: &Dataset, column: Option<&str>) -> Option<Experiment> {
    let mut refit = experiment.clone();
    match (&mut refit.method, &data.design) {
        (Method::UmniPaper(options), _) if options.scores == ScoreSource::Given => return None,
        (Method::Cauca(options), Some(design)) if options.latents.is_empty() => {
            options.latents = design.graph.names().to_vec();
            options.graph = design.graph.edges();
            options.interventions = design.named_interventions();
        }
        (Method::OrderFlow(options), Some(design))
            if options.interventions.is_empty() && design.graph.names() == data.names =>
        {
            options.interventions = design.named_interventions();
        }
        _ => {}
    }
    let environment = column.zip(data.environments.as_ref()).map(|(name, environments)| Environment {
        column: ColumnRef::Name(name.into()),
        observational: environments.labels[0].clone(),
    });
    refit.data = Data::Csv(CsvData { name: Some(DATA.into()), environment, ..CsvData::default() });
    Some(refit)
}
