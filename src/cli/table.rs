//! `table`: means with their intervals from stored runs, ready to paste.

use std::path::PathBuf;

use itertools::Itertools;

use super::selection::select;
use crate::model::spec::{FactorId, Metric, Role};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::nodes::{Fault, Place};
use crate::pipeline::plan::filter;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::{Joined, Selection};
use crate::report::{TableArrangement, TableFormat, caveats_on, means_table, subjects_table};
use crate::support::console::out;
use crate::support::error::{Error, Exit, Result, position, unknown_among};
use crate::support::warnings::warning;

#[derive(clap::Args)]
pub struct TableArgs {
    /// Run folders. Several runs are shown in one table, with `run` as an extra parameter
    #[arg(required = true, value_name = "RUN_DIR")]
    folders: Vec<PathBuf>,
    /// A metric to show; can be repeated [default: the main metrics; only the first with --rows or
    /// --columns; all metrics for csv and json]
    #[arg(long, value_name = "NAME")]
    metric: Vec<String>,
    /// Keep only the cells with these values, such as agent=astar or size=8,12; can be repeated
    #[arg(long = "where", value_name = "KEY=VALUE")]
    conditions: Vec<String>,
    /// A parameter whose values become the rows; can be repeated
    #[arg(long, value_name = "PARAM")]
    rows: Vec<String>,
    /// A parameter whose values become the columns; can be repeated
    #[arg(long, value_name = "PARAM")]
    columns: Vec<String>,
    /// Sort the rows by the mean of this metric, best first
    #[arg(long, value_name = "METRIC")]
    sort: Option<String>,
    /// Print the complexity of each function, or the rating of each player, instead of means
    #[arg(long, conflicts_with_all = ["metric", "conditions", "rows", "columns", "sort"])]
    summary: bool,
    /// The output format
    #[arg(long, value_enum, default_value = "markdown", ignore_case = true)]
    format: TableFormat,
}

pub fn run(args: TableArgs, registry: &Registry) -> Result<Exit> {
    let joined = Joined::read(&args.folders, |kind| registry.params_of(kind))?;
    if args.summary {
        let mut analyses = Vec::new();
        for run in &joined.runs {
            analyses.push(Analysis::new(run, registry.extension_of(&run.study))?);
        }
        out!("{}", subjects_table(&analyses, args.format)?);
        return Ok(Exit::Done);
    }
    let arrangement = arrangement(&args, &joined)?;
    let metrics = chosen_metrics(&args, &joined, &arrangement)?;
    let selection = select(&joined, &args.conditions)?;
    let caveats = caveats_on(&selection, &metrics, registry);
    let mut notes = Vec::from_iter(note_on_fixed_values(&joined, &selection, &arrangement));
    notes.extend_from_slice(&caveats);
    out!(
        "{}",
        means_table(&selection, &metrics, &arrangement, args.format, &notes)?
    );
    // CSV and JSON have no place for notes.
    if args.format.is_data() {
        for caveat in &caveats {
            warning!("{caveat}");
        }
    }
    Ok(Exit::Done)
}

fn arrangement<'a>(args: &TableArgs, joined: &'a Joined) -> Result<TableArrangement<'a>> {
    let rows = find_factors(joined, &args.rows, "--rows")?;
    let columns = find_factors(joined, &args.columns, "--columns")?;
    if let Some(&factor) = rows.iter().chain(&columns).duplicates().next() {
        let name = &joined.study.factors[factor].name;
        return Err(Error::new(format!(
            "`{name}` is given twice; name it once, in --rows or in --columns"
        )));
    }
    let sort_by = match &args.sort {
        Some(name) => Some(find_metric(joined, name, "--sort")?),
        None => None,
    };
    Ok(TableArrangement {
        rows,
        columns,
        sort_by,
    })
}

fn find_factors(joined: &Joined, names: &[String], flag: &str) -> Result<Vec<FactorId>> {
    let place = Place::Flag(flag.to_owned());
    let find = |name: &String| filter::factor(name, &place, &joined.study);
    let factors = names.iter().map(find);
    factors.try_collect().map_err(Fault::into_error)
}

/// The metrics that `--metric` names, or else the default ones that all the runs agree on.
fn chosen_metrics<'a>(
    args: &TableArgs,
    joined: &'a Joined,
    arrangement: &TableArrangement<'a>,
) -> Result<Vec<&'a Metric>> {
    if !args.metric.is_empty() {
        let names = args.metric.iter();
        return names
            .map(|name| find_metric(joined, name, "--metric"))
            .collect();
    }
    let mut metrics = if args.format.is_data() && !arrangement.is_pivot() {
        joined.study.metrics.iter().collect()
    } else {
        joined.runs[0].headlines()
    };
    metrics.retain(|metric| joined.share(metric).is_ok());
    // The reader should see what the rows are sorted by.
    if let Some(sort_by) = arrangement.sort_by
        && (arrangement.is_pivot() || !metrics.contains(&sort_by))
    {
        metrics.insert(0, sort_by);
    }
    if arrangement.is_pivot() {
        metrics.truncate(1);
    }
    Ok(metrics)
}

fn find_metric<'a>(joined: &'a Joined, name: &str, flag: &str) -> Result<&'a Metric> {
    let metrics = &joined.study.metrics;
    let names = metrics.iter().map(|metric| metric.name.as_str());
    let Some(index) = position(name, names.clone()) else {
        return Err(Error::new(unknown_among("metric", name, names)).at(flag));
    };
    joined.share(&metrics[index])?;
    Ok(&metrics[index])
}

/// A sentence with the values that `--where` has fixed, which no column shows.
fn note_on_fixed_values(
    joined: &Joined,
    selection: &Selection,
    arrangement: &TableArrangement,
) -> Option<String> {
    let study = &joined.study;
    let is_match = study.seats().len() > 1;
    let mut values = Vec::new();
    for factor in joined.whole().varying {
        let has_column = selection.varying.contains(&factor)
            || arrangement.rows.contains(&factor)
            || arrangement.columns.contains(&factor)
            || (is_match && study.factors[factor].role == Role::Agent);
        if has_column || Some(factor) == joined.run_factor() {
            continue;
        }
        let mut cells = selection.cells.iter();
        if let Some(&cell) = cells.find(|&&cell| study.cells[cell].level(factor).is_some()) {
            values.push(study.describe(cell, &[factor]));
        }
    }
    (!values.is_empty()).then(|| format!("With {}.", values.join(", ")))
}
