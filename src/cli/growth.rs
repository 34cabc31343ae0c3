//! `growth`: how a command's time and space grow, at sizes that it finds itself.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::help::verbatim;
use super::job::parse_count;
use super::run::print_retakes;
use super::{growth_summary, progress};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::programs::size_search::{self, Question, Survey};
use crate::report;
use crate::stats::growth::{Claim, Verdict};
use crate::support::console::note;
use crate::support::error::{Error, Exit, Result};
use crate::support::interrupt;
use crate::support::warnings::warning;

const BUDGETS: std::ops::RangeInclusive<f64> = 2.0..=604_800.0;
const LOG_EVERY: Duration = Duration::from_secs(5);
const FIRST_SIZE: u64 = 4;
/// Twice this would overflow a program's `int`.
const LAST_SIZE: u64 = 1 << 30;
const MAX_SIZE: f64 = 9e18;

const COMMAND_HELP: &str =
    "The program and its arguments, with {n} where the size goes; no shell comes between";
const GENERATOR_HELP: &str = "A command, such as \"seq {n}\", that prints the standard input, which is also the file {input}";

#[derive(clap::Args)]
pub struct Args {
    /// A claim about its time, such as "O(n log n)"
    #[arg(long, value_name = "CLAIM", value_parser = parse_claim)]
    time: Option<Claim>,
    /// A claim about its memory, such as "O(n)"
    #[arg(long, value_name = "CLAIM", value_parser = parse_claim)]
    space: Option<Claim>,
    /// The most time to take; it stops sooner once the answer is clear
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_budget)]
    budget: Duration,
    /// The smallest size to try [default: 4, or less if the largest is under 32]
    #[arg(long, value_name = "N", value_parser = parse_size)]
    from: Option<u64>,
    /// The largest [default: 2^30]
    #[arg(long, value_name = "N", value_parser = parse_size)]
    to: Option<u64>,
    #[arg(long, value_name = "COMMAND", help = verbatim(GENERATOR_HELP))]
    generator: Option<String>,
    /// Where to make the run folder
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Print the classes and verdicts as JSON
    #[arg(long)]
    json: bool,
    /// Exit with status 3 unless every claim is supported
    #[arg(long)]
    check: bool,
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    #[arg(help = verbatim(COMMAND_HELP))]
    command: Vec<String>,
}

fn parse_claim(text: &str) -> Result<Claim, String> {
    Claim::parse(text, &["n"])
}

fn parse_budget(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| BUDGETS.contains(seconds));
    let refusal = || {
        format!(
            "give a number of seconds from {} to {}",
            BUDGETS.start(),
            BUDGETS.end()
        )
    };
    seconds.map(Duration::from_secs_f64).ok_or_else(refusal)
}

fn parse_size(text: &str) -> Result<u64, String> {
    parse_count(text, MAX_SIZE).ok_or_else(|| format!("give a whole number from 1 to {MAX_SIZE:e}"))
}

pub fn run(args: Args, registry: &Registry) -> Result<Exit> {
    let (start, question) = (Instant::now(), question(&args)?);
    let plan = size_search::probe_plan(&question, registry)?;
    std::fs::create_dir_all(&args.out).map_err(Error::io("make", &args.out))?;
    if args.check && args.time.is_none() && args.space.is_none() {
        warning!("--check has nothing to check; give a claim with --time or --space");
    }
    interrupt::watch("Interrupted.");
    let doing = Mutex::default();
    let mut survey = Survey::new(&question, &plan, start, &doing)?;
    let state = || {
        let (spent, budget) = (start.elapsed().as_secs_f64(), args.budget.as_secs_f64());
        let doing = doing.lock().expect("storing cannot panic");
        (
            spent / budget,
            format!("{spent:.0} s of at most {budget}, {doing}"),
        )
    };
    let answer = progress::show(state, LOG_EVERY, || size_search::search(&mut survey));
    if interrupt::requested() {
        note!("Interrupted.");
        return Ok(Exit::Interrupted);
    }
    crate::pipeline::run::check_code(plan.files())?;
    let answer = answer?;
    print_retakes(survey.retaken);
    let (folder, config) = size_search::record(&survey, &answer, &args.out, registry)?;
    let results = Results::read(&folder.path)?;
    let analysis = Analysis::of(&results)?;
    report::save(&analysis)?;
    report::write_index(&args.out)?;
    let summary = growth_summary::Summary::new(&survey, &answer, &analysis);
    summary.print(args.json, &config)?;
    let is_refused = args.check
        && summary
            .verdicts()
            .any(|verdict| verdict != Verdict::Supported);
    Ok(if is_refused {
        Exit::ClaimNotSupported
    } else {
        Exit::Done
    })
}

fn question(args: &Args) -> Result<Question> {
    let split = |line: &String| {
        // There, a backslash is part of a path.
        let escaped = if cfg!(windows) {
            line.replace('\\', r"\\")
        } else {
            line.clone()
        };
        let words = shlex::split(&escaped).filter(|words| !words.is_empty());
        words.ok_or_else(|| {
            Error::new(format!(
                "--generator {line:?} is empty or has an unclosed quote"
            ))
        })
    };
    let generator = args.generator.as_ref().map(split).transpose()?;
    if !args
        .command
        .iter()
        .chain(generator.iter().flatten())
        .any(|word| word.contains("{n}"))
    {
        return Err(Error::new(
            "the command has no {n}, so nothing can grow; put it where the size goes, as in\n  \
             ludometer growth -- python3 sort.py {n}\n\
             or, for a program that reads its input,\n  \
             ludometer growth --generator \"seq {n}\" -- sort",
        ));
    }
    let from = args.from.unwrap_or(
        args.to
            .map_or(FIRST_SIZE, |to| (to / 8).clamp(1, FIRST_SIZE)),
    );
    let to = args
        .to
        .unwrap_or(LAST_SIZE.max(from.saturating_mul(1 << 10).min(MAX_SIZE as u64)));
    if to <= from {
        return Err(Error::new(format!(
            "--to must be above the first size, {from}"
        )));
    }
    Ok(Question {
        command: args.command.clone(),
        generator,
        folder: std::env::current_dir()?,
        time: args.time.clone(),
        space: args.space.clone(),
        sizes: args.from.unwrap_or(1)..=to,
        first: from,
        budget: args.budget,
    })
}
