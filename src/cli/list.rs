//! `list`: show the kinds of experiment, or everything that one kind declares.

use crate::model::spec::{Domain, Kind, Metric, MetricDirection, Param, Scale};
use crate::pipeline::registry::Registry;
use crate::support::console::{grouped, outln, print_columns};
use crate::support::error::{Error, Exit, Result};

#[derive(clap::Args)]
pub struct ListArgs {
    /// Show this kind's parameters, defaults, limits, agents and metrics
    kind: Option<String>,
}

pub fn run(args: ListArgs, registry: &Registry) -> Result<Exit> {
    match args.kind {
        Some(name) => describe(&registry.entry(&name).map_err(Error::new)?.kind, registry),
        None => {
            let rows = registry
                .entries
                .iter()
                .map(|entry| vec![entry.kind.name.clone(), entry.kind.about.clone()]);
            section("Kinds", rows);
            outln!("`ludometer list KIND` shows a kind's parameters, agents and metrics.");
        }
    }
    Ok(Exit::Done)
}

/// Prints everything that a config of `kind` can set, and everything that its trials record.
fn describe(kind: &Kind, registry: &Registry) {
    outln!(
        "{}: {}\nDefault trials per cell: {}\n",
        kind.name,
        kind.about,
        grouped(kind.trials)
    );
    let keys = registry.extension(kind.extension).key_descriptions();
    section(
        "Top-level keys",
        keys.iter().map(|row| row.map(str::to_owned).to_vec()),
    );
    if kind.runs_user_code {
        outln!("A config may add parameters with any names.\n");
    }
    section(
        "Parameters (* marks a treatment: its values are compared on the same random trials)",
        kind.params.iter().map(kind_param_row),
    );

    let agents = registry.roster_of(kind).agents;
    let mut agent_rows = Vec::new();
    let mut setting_rows = Vec::new();
    for agent in &agents {
        agent_rows.push(vec![agent.name.to_owned(), agent.about.to_owned()]);
        for setting in &agent.settings {
            setting_rows.push(param_row(
                &format!("{}.{}", agent.name, setting.name),
                setting,
            ));
        }
    }
    section("Agents", agent_rows);
    section("Agents' settings", setting_rows);

    section("Metrics", kind.metrics.iter().map(metric_row));
    section(
        "Facts",
        kind.facts
            .iter()
            .map(|(name, label)| vec![name.clone(), label.clone()]),
    );
}

/// Prints a heading and its rows, or nothing if there are no rows.
fn section(heading: &str, rows: impl IntoIterator<Item = Vec<String>>) {
    let rows: Vec<_> = rows.into_iter().collect();
    if !rows.is_empty() {
        outln!("{heading}");
        print_columns(&rows);
        outln!();
    }
}

fn kind_param_row(param: &Param) -> Vec<String> {
    let mark = if param.is_treatment { "*" } else { "" };
    param_row(&format!("{}{mark}", param.name), param)
}

fn param_row(name: &str, param: &Param) -> Vec<String> {
    let limits = match &param.domain {
        Domain::Flag => "true or false".to_owned(),
        Domain::Int(limits) => format!("{} to {}", limits.start(), limits.end()),
        Domain::Float(limits) => format!("{:?} to {:?}", limits.start(), limits.end()),
        Domain::Choice(options) => options.join(", "),
        Domain::CountOrFile(max) => format!("0 to {max}, or a file"),
        Domain::Agent => "an agent".to_owned(),
        Domain::Text | Domain::Any => "text".to_owned(),
    };
    vec![
        format!("{name} = {}", param.default_text()),
        format!("({limits}) {}", param.about),
    ]
}

fn metric_row(metric: &Metric) -> Vec<String> {
    let unit = match &metric.scale {
        Scale::YesNo => " (yes or no)".to_owned(),
        Scale::Time | Scale::Memory => format!(" ({}, measured)", metric.unit),
        Scale::Work => " (measured)".to_owned(),
        Scale::Rating(score) => format!(" (Elo, derived from {score})"),
        Scale::Number if metric.unit.is_empty() => String::new(),
        Scale::Number => format!(" ({})", metric.unit),
    };
    let direction = match metric.direction {
        MetricDirection::Neither => "",
        MetricDirection::HigherIsBetter => "; higher is better",
        MetricDirection::LowerIsBetter => "; lower is better",
    };
    vec![
        metric.name.clone(),
        format!("{}{unit}{direction}", metric.label),
    ]
}
