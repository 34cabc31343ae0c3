//! `list`: the kinds, or all that one of them declares.

use crate::model::spec::{Direction, Domain, Kind, Metric, Param, Scale};
use crate::pipeline::registry::Registry;
use crate::support::console::{grouped, outln, print_columns};
use crate::support::error::{Error, Exit, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Show this kind's parameters, defaults, limits, agents and metrics
    kind: Option<String>,
}

pub fn run(args: Args, registry: &Registry) -> Result<Exit> {
    match args.kind {
        Some(name) => describe(&registry.entry(&name).map_err(Error::new)?.kind, registry),
        None => {
            let rows = registry
                .entries
                .iter()
                .map(|entry| vec![entry.kind.name.clone(), entry.kind.about.clone()]);
            section("Kinds", rows);
            outln!("`ludometer list KIND` describes one.");
        }
    }
    Ok(Exit::Done)
}

fn describe(kind: &Kind, registry: &Registry) {
    let agents = registry.roster_of(kind).agents;
    outln!(
        "{}: {}\nTrials for each cell, by default: {}\n",
        kind.name,
        kind.about,
        grouped(kind.trials)
    );
    if kind.takes_command {
        let keys = [
            [
                "command",
                "The program and its arguments; {name}, {seed} and {trial} are filled in",
            ],
            [
                "measure",
                "What to count under Valgrind as well: instructions, heap, stack",
            ],
            [
                "generator",
                "A command that prints the program's standard input, which is also the file {input}",
            ],
            [
                "inputs",
                "Files or folders that results depend on, beside those in the command",
            ],
            ["timeout = 60", "Seconds for one trial"],
            [
                "parallel = false",
                "Run trials side by side, where only counts matter",
            ],
        ];
        section(
            "Top-level keys",
            keys.iter().map(|row| row.map(str::to_owned).to_vec()),
        );
        outln!(
            "Parameters take any names. Each number of a JSON object on the last line of output is a metric.\n"
        );
    }
    section(
        "Parameters (* a treatment: its cells meet the same worlds)",
        kind.params.iter().map(|param| {
            param_row(
                format!(
                    "{}{}",
                    param.name,
                    if param.is_treatment { "*" } else { "" }
                ),
                param,
            )
        }),
    );
    section(
        "Agents",
        agents
            .iter()
            .map(|agent| vec![agent.name.to_owned(), agent.about.to_owned()]),
    );
    section(
        "Agents' settings",
        agents.iter().flat_map(|agent| {
            agent
                .settings
                .iter()
                .map(|setting| param_row(format!("{}.{}", agent.name, setting.name), setting))
        }),
    );
    section("Metrics", kind.metrics.iter().map(metric_row));
    section(
        "Facts",
        kind.facts
            .iter()
            .map(|(name, label)| vec![name.clone(), label.clone()]),
    );
}

fn section(heading: &str, rows: impl Iterator<Item = Vec<String>>) {
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        outln!("{heading}");
        print_columns(&rows);
        outln!();
    }
}

fn param_row(name: String, param: &Param) -> Vec<String> {
    let limits = match &param.domain {
        Domain::Flag => "true or false".to_owned(),
        Domain::Int(limits) => format!("{} to {}", limits.start(), limits.end()),
        Domain::Float(limits) => format!("{:?} to {:?}", limits.start(), limits.end()),
        Domain::Choice(options) => options.join(", "),
        Domain::CountOrFile(most) => format!("0 to {most}, or a file"),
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
        Direction::Neither => "",
        Direction::HigherIsBetter => "; higher is better",
        Direction::LowerIsBetter => "; lower is better",
    };
    vec![
        metric.name.clone(),
        format!("{}{unit}{direction}", metric.label),
    ]
}
