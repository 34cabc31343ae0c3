//! Writes the config that would repeat what a search measured.

use itertools::Itertools;

use super::advice;
use super::method::SearchOutcome;
use super::request::Resource;
use super::search::SizeSearch;
use crate::programs::growth_folder::{claim_table, config_line, config_start};
use crate::programs::time_limit::DEFAULT_TIMEOUT_SECONDS;

/// The config, without its `[frozen]` table.
pub fn config(search: &SizeSearch, outcome: &SearchOutcome) -> String {
    let request = search.request;
    let sweep = &outcome.sweep;
    let subject = match &request.function {
        Some(function) => format!("{function} in {}", request.command_line()),
        None => request.command_line(),
    };
    let mut text = config_start("program", &format!("How does {subject} grow?"));
    text += &config_line("command", request.command.clone());
    if let Some(generator) = &request.generator {
        text += &config_line("generator", generator.clone());
    }
    if let Some(function) = &request.function {
        text += &config_line("function", function.as_str());
    }
    if !sweep.counters.is_empty() {
        text += &config_line(
            "measure",
            sweep
                .counters
                .iter()
                .map(|counter| counter.name())
                .collect_vec(),
        );
    }
    text += &config_line("trials", sweep.trials as i64);
    let timeout = search.budget().max(DEFAULT_TIMEOUT_SECONDS as f64);
    text += &config_line("timeout", timeout.ceil() as i64);
    text += "\n[params]\n";
    text += &config_line("n", sweep.sizes.iter().map(|&n| n as i64).collect_vec());
    for resource in [Resource::Time, Resource::Space] {
        text += &claim_and_chart(search, outcome, resource);
    }
    text
}

/// The `[[claims]]` and `[[charts]]` tables of one resource. If the user made no claim, the class
/// that fits best takes its place.
fn claim_and_chart(search: &SizeSearch, outcome: &SearchOutcome, resource: Resource) -> String {
    let metric = outcome.metric(resource);
    let finding = search.finding(&outcome.sweep, metric, resource);
    let best = finding.growth().best.as_deref();
    let is_exponential = best == Some("exponential");
    let advice = advice::to_settle(search, outcome, resource);
    let mut text = "\n".to_owned();
    if let Some(claim) = search.request.claim(resource) {
        text += &claim_table(&metric.name, "n", &claim.to_string(), &advice);
        text += "\n";
    } else if let Some(best) = best {
        let claim = if is_exponential {
            best.to_owned()
        } else {
            format!("Theta({best})")
        };
        text += "# No claim was given, so this is the class that fitted best.\n";
        text += &claim_table(&metric.name, "n", &claim, &advice);
        text += "\n";
    }
    text += "[[charts]]\n";
    text += &config_line("metric", metric.name.as_str());
    text += &config_line("log_x", !is_exponential);
    text += &config_line("log_y", true);
    text
}
