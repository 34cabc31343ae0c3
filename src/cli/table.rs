//! `table`: means with their intervals from stored runs, ready to paste.

use std::path::PathBuf;

use crate::model::spec::Metric;
use crate::pipeline::plan::filter;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Joined;
use crate::report::{TableFormat, caveats_on, means_table};
use crate::support::console::out;
use crate::support::error::{Error, Exit, Result, position, unknown_among};
use crate::support::warnings::warning;

#[derive(clap::Args)]
pub struct TableArgs {
    /// Several share the table, with `run` as one more parameter
    #[arg(required = true, value_name = "RUN_DIR")]
    folders: Vec<PathBuf>,
    /// Repeatable [default: the main ones, or for csv and json, all]
    #[arg(long, value_name = "NAME")]
    metric: Vec<String>,
    /// Keeps only some cells: agent=astar, or size=8,12
    #[arg(long = "where", value_name = "KEY=VALUE")]
    conditions: Vec<String>,
    #[arg(long, value_enum, default_value = "markdown", ignore_case = true)]
    format: TableFormat,
}

pub fn run(args: TableArgs, registry: &Registry) -> Result<Exit> {
    let joined = Joined::read(&args.folders, |kind| registry.params_of(kind))?;
    let metrics = chosen_metrics(&args, &joined)?;
    let selection = joined
        .whole()
        .passing(&filter::of_flags(&args.conditions, &joined.study)?);
    let caveats = caveats_on(&selection, &metrics, registry);
    out!(
        "{}",
        means_table(&selection, &metrics, args.format, &caveats)?
    );
    // CSV and JSON have no place for notes.
    if args.format.is_data() {
        for caveat in &caveats {
            warning!("{caveat}");
        }
    }
    Ok(Exit::Done)
}

/// The metrics that `--metric` names, or else the default ones that all the runs agree on.
fn chosen_metrics<'a>(args: &TableArgs, joined: &'a Joined) -> Result<Vec<&'a Metric>> {
    if !args.metric.is_empty() {
        return args
            .metric
            .iter()
            .map(|name| find_metric(joined, name))
            .collect();
    }
    let mut metrics = if args.format.is_data() {
        joined.study.metrics.iter().collect()
    } else {
        joined.runs[0].headlines()
    };
    metrics.retain(|metric| joined.share(metric).is_ok());
    Ok(metrics)
}

fn find_metric<'a>(joined: &'a Joined, name: &str) -> Result<&'a Metric> {
    let metrics = &joined.study.metrics;
    let names = metrics.iter().map(|metric| metric.name.as_str());
    let Some(index) = position(name, names.clone()) else {
        return Err(Error::new(unknown_among("metric", name, names)).at("--metric"));
    };
    joined.share(&metrics[index])?;
    Ok(&metrics[index])
}
