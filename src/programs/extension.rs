//! What the kind `program` adds to the pipeline: its config keys, and the caveats on what it measures.

use std::sync::Arc;

use serde_json::json;

use super::allowances::{allow_for_digits, allow_for_pages};
use super::count_coverage::{ADD_HUGE_SIZES, ADD_LARGE_SIZES};
use super::counter::{Counter, HIDDEN_COLUMNS, is_inside_function};
use super::function_report::{self, FUNCTION_SETTING};
use super::runtimes::managed_runtime;
use super::timing_caveats::USE_LARGER_SIZES;
use super::valgrind::check_valgrind;
use super::{count_caveats, timing_caveats};
use crate::model::spec::{Metric, MetricRole};
use crate::pipeline::caveat::{Caveat, Conclusion};
use crate::pipeline::extension::{Commands, ConfigView, Contribution, Extension, Setup};
use crate::pipeline::nodes::{Checked, Node, pick};
use crate::pipeline::results::Results;
use crate::stats::growth::Measurement;
use crate::support::error::Result;

pub const NAME: &str = "program";
pub const KEYS: [&str; 7] = [
    "command",
    "inputs",
    "timeout",
    "parallel",
    "measure",
    "generator",
    "function",
];

pub struct ProgramExtension;

/// The function inside which all the cells count instructions, if the config names one.
pub struct CountedFunction(pub Option<String>);

impl Extension for ProgramExtension {
    fn name(&self) -> &'static str {
        NAME
    }

    fn key_descriptions(&self) -> &'static [[&'static str; 2]] {
        &[
            [
                "command",
                "The program and its arguments; {name}, {seed} and {trial} are filled in. Each number of a JSON object on its last line of output is a metric",
            ],
            [
                "measure",
                "What to count under Valgrind as well: instructions, heap, stack",
            ],
            [
                "function",
                "A function of a compiled program; instructions are then counted only inside it",
            ],
            [
                "generator",
                "A command that prints the program's standard input, which is also the file {input}",
            ],
            [
                "inputs",
                "Files or folders that the results depend on, apart from those that the command names",
            ],
            ["timeout = 60", "The time limit for one trial, in seconds"],
            [
                "parallel = false",
                "Run trials in parallel, which makes their timings unreliable",
            ],
        ]
    }

    fn read_config(&self, config: ConfigView) -> Checked<Setup> {
        let [
            command,
            inputs,
            timeout,
            parallel,
            measure,
            generator,
            function,
        ] = config.keys.fields("key", KEYS)?;
        let command = config.keys.needs("command", command)?;
        let mut counters = measure.map_or(Ok(Vec::new()), read_counters)?;
        let function = function.map(read_function).transpose()?;
        let mut settings = json!({});
        if let Some(function) = function {
            settings[FUNCTION_SETTING] = function.into();
            if !counters.contains(&Counter::Instructions) {
                counters.insert(0, Counter::Instructions);
            }
        }
        let words = command
            .one_or_many()
            .iter()
            .filter_map(|word| word.text().ok());
        let words: Vec<String> = words.map(str::to_owned).collect();
        settings[count_caveats::RUNTIME_SETTING] = managed_runtime(&words).into();
        Ok(Setup {
            settings,
            metrics: counters
                .iter()
                .map(|counter| counter.metric_in(function))
                .collect(),
            shared: Some(Arc::new(CountedFunction(function.map(str::to_owned)))),
            hidden_columns: HIDDEN_COLUMNS.map(str::to_owned).to_vec(),
            commands: Some(Commands {
                command: command.clone(),
                generator: generator.cloned(),
                inputs: inputs.cloned(),
                timeout: timeout.cloned(),
                is_parallel: parallel.map_or(Ok(false), Node::flag)?,
            }),
            ..Setup::default()
        })
    }

    fn adjust_measurements(&self, metric: &Metric, measurements: &mut [Measurement]) {
        // A function neither starts the process nor parses its arguments.
        if is_inside_function(metric) {
            return;
        }
        if let Some(counter) = Counter::of(metric) {
            allow_for_digits(counter, measurements);
        } else if metric.role == MetricRole::PeakResidentMemory {
            allow_for_pages(measurements);
        }
    }

    fn caveats(&self, results: &Results, conclusion: Option<Conclusion>) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        let claim = if let Some(conclusion) = conclusion {
            caveats.extend(count_caveats::for_conclusion(results, conclusion));
            caveats.extend(timing_caveats::distorted(results, conclusion));
            conclusion.growth.map(|growth| growth.spec)
        } else {
            caveats.extend(count_caveats::for_run(results));
            caveats.extend(timing_caveats::start_up(results));
            results.study.claims.first()
        };
        if let Some(advice) = claim.and_then(|claim| claim.advice.as_ref()) {
            for caveat in &mut caveats {
                caveat.message = with_advice(&caveat.message, advice);
            }
        }
        caveats
    }

    fn contribute(&self, results: &Results) -> Result<Contribution> {
        function_report::contribute(results)
    }
}

/// The `text` of a caveat, with `advice` in place of its request for other sizes.
pub fn with_advice(text: &str, advice: &str) -> String {
    let advice = format!("To settle it, {advice}");
    text.replace(ADD_HUGE_SIZES, &format!("{advice}."))
        .replace(ADD_LARGE_SIZES, &format!("{advice}."))
        .replace(USE_LARGER_SIZES, &advice)
}

/// The name that `function` gives.
fn read_function(function: &Node) -> Checked<&str> {
    let name = function.text()?;
    if name.trim().is_empty() {
        return Err(function
            .place
            .fault("`function` needs the name of a function"));
    }
    if let Err(error) = check_valgrind() {
        return Err(function
            .place
            .fault(format!("`function` counts with Valgrind, but {error}")));
    }
    Ok(name)
}

/// The counters that `measure` names, in a fixed order and without repeats.
fn read_counters(measure: &Node) -> Checked<Vec<Counter>> {
    let names = Counter::ALL.map(Counter::name);
    let mut counters = Vec::new();
    for node in measure.one_or_many() {
        counters.push(Counter::ALL[pick(node, "count", &names)?]);
    }
    counters.sort();
    counters.dedup();
    if !counters.is_empty()
        && let Err(error) = check_valgrind()
    {
        return Err(measure
            .place
            .fault(format!("`measure` counts with Valgrind, but {error}")));
    }
    Ok(counters)
}
