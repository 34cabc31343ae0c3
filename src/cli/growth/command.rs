//! `growth` on a command.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::command_advice::function_target;
use super::command_summary::CommandSummary;
use super::options::{GrowthArgs, MAX_SIZE};
use crate::cli::progress;
use crate::cli::run::print_retakes;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::pipeline::run::check_code;
use crate::programs::check_valgrind;
use crate::programs::size_search::{self, GrowthRequest, SizeSearch};
use crate::report;
use crate::stats::growth::{Claim, Verdict};
use crate::support::console::note;
use crate::support::error::{Error, Exit, Result};
use crate::support::interrupt;

/// The time between progress lines when the output is not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(5);
const DEFAULT_FIRST_SIZE: u64 = 4;
/// Twice this would overflow a program's `int`.
const DEFAULT_LAST_SIZE: u64 = 1 << 30;

pub fn run(args: &GrowthArgs, registry: &Registry) -> Result<Exit> {
    let start = Instant::now();
    let request = read_request(args)?;
    let plan = request.plan(registry)?;
    std::fs::create_dir_all(&args.out).map_err(Error::io("make", &args.out))?;
    interrupt::watch("Interrupted.");
    let activity = Mutex::default();
    let mut search = SizeSearch::new(&request, &plan, start, &activity)?;
    let state = || progress_state(start.elapsed(), args.budget, &activity);
    let outcome = progress::show(state, LOG_INTERVAL, || size_search::measure(&mut search));
    if interrupt::requested() {
        note!("Interrupted.");
        return Ok(Exit::Interrupted);
    }
    check_code(plan.files())?;
    let outcome = outcome?;
    print_retakes(search.retaken);

    let config = size_search::save(&search, &outcome, &args.out, registry)?;
    let results = Results::read(config.parent().expect("the config is in the run folder"))?;
    let analysis = Analysis::of(&results)?;
    report::save(&analysis)?;
    report::write_index(&args.out)?;
    let summary = CommandSummary::new(&search, &outcome, &analysis)?;
    summary.print(args.json, &config)?;
    if args.check
        && summary
            .verdicts()
            .any(|verdict| verdict != Verdict::Supported)
    {
        return Ok(Exit::ClaimNotSupported);
    }
    Ok(Exit::Done)
}

/// The share of the budget that is spent, and a line that says what is under way.
fn progress_state(spent: Duration, budget: Duration, activity: &Mutex<String>) -> (f64, String) {
    let spent = spent.as_secs_f64();
    let budget = budget.as_secs_f64();
    let activity = activity.lock().expect("storing cannot panic");
    (
        spent / budget,
        format!("{spent:.0} s of at most {budget}, {activity}"),
    )
}

fn read_request(args: &GrowthArgs) -> Result<GrowthRequest> {
    let generator = args.generator.as_deref().map(split_generator).transpose()?;
    let mut words = args.subject.iter().chain(generator.iter().flatten());
    if !words.any(|word| word.contains("{n}")) {
        return Err(Error::new(
            "the command has no {n}, so nothing can grow; put it where the size goes, as in\n  \
             ludometer growth -- python3 sort.py {n}\n\
             or, for a program that reads its input,\n  \
             ludometer growth --generator \"seq {n}\" -- sort",
        ));
    }
    if let Some(function) = &args.function {
        check_function(function, args)?;
    }
    // The defaults leave room for at least three doublings below `--to`, and ten above `--from`.
    let first_size = match (args.from, args.to) {
        (Some(from), _) => from,
        (None, Some(to)) => (to / 8).clamp(1, DEFAULT_FIRST_SIZE),
        (None, None) => DEFAULT_FIRST_SIZE,
    };
    let default_last_size = first_size
        .saturating_mul(1 << 10)
        .clamp(DEFAULT_LAST_SIZE, MAX_SIZE as u64);
    let last_size = args.to.unwrap_or(default_last_size);
    if last_size <= first_size {
        return Err(Error::new(format!(
            "--to must be above the first size, {first_size}"
        )));
    }
    Ok(GrowthRequest {
        command: args.subject.clone(),
        generator,
        folder: std::env::current_dir()?,
        function: args.function.clone(),
        printed_metric: args.metric.clone(),
        time_claim: parse_claim("--time", &args.time)?,
        space_claim: parse_claim("--space", &args.space)?,
        sizes: args.from.unwrap_or(1)..=last_size,
        first_size,
        budget: args.budget,
    })
}

/// Checks that the instructions inside the command's `function` can be counted.
fn check_function(function: &str, args: &GrowthArgs) -> Result<()> {
    if function.trim().is_empty() {
        return Err(Error::new("--function needs the name of a function"));
    }
    if args.metric.is_some() {
        return Err(Error::new(
            "--function and --metric each say what to judge the time by; give only one of them",
        ));
    }
    if let Some(target) = function_target(&args.subject, function) {
        return Err(Error::new(format!(
            "with a command, --function is for compiled code, such as C, C++ or Rust. Name the source file instead:\n  \
             ludometer growth {target}"
        )));
    }
    check_valgrind()
        .map_err(|error| Error::new(format!("--function counts with Valgrind, but {error}")))
}

/// Splits the value of `--generator` into words, as a shell would.
fn split_generator(line: &str) -> Result<Vec<String>> {
    // On Windows, a backslash is part of a path.
    let escaped = if cfg!(windows) {
        line.replace('\\', r"\\")
    } else {
        line.to_owned()
    };
    match shlex::split(&escaped) {
        Some(words) if !words.is_empty() => Ok(words),
        _ => Err(Error::new(format!(
            "--generator {line:?} is empty or has an unclosed quote"
        ))),
    }
}

fn parse_claim(flag: &str, text: &Option<String>) -> Result<Option<Claim>> {
    let claim = text.as_ref().map(|text| Claim::parse(text, &["n"]));
    claim
        .transpose()
        .map_err(|reason| Error::new(reason).at(flag))
}
