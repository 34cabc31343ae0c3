//! `growth` on functions.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use super::function_summary::{FunctionOutcome, FunctionsSummary};
use super::options::GrowthArgs;
use crate::cli::progress;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::pipeline::run::check_code;
use crate::programs::functions::Target;
use crate::programs::functions::findings::FunctionFindings;
use crate::programs::functions::search::{self, FunctionRequest, MeasuredFunction};
use crate::report;
use crate::support::console::{counted, note};
use crate::support::error::{Error, Exit, Result};
use crate::support::measure::pauses;
use crate::support::warnings::warning;
use crate::support::{child, interrupt, threads};

/// The time between progress lines when the output is not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub fn run(args: &GrowthArgs, registry: &Registry) -> Result<Exit> {
    let targets = read_targets(args)?;
    let request = FunctionRequest {
        arguments: args.args.clone(),
        setup: args.setup.clone(),
        case: args.case.clone(),
        time_claim: args.time.clone(),
        space_claim: args.space.clone(),
        from: args.from,
        to: args.to,
        budget: args.budget,
        folder: std::env::current_dir()?,
    };
    request.check()?;
    std::fs::create_dir_all(&args.out).map_err(Error::io("make", &args.out))?;
    interrupt::watch("Interrupted.");
    let searches = measure_all(&targets, &request, registry);
    child::dismiss_supervisors();
    if interrupt::requested() {
        note!("Interrupted.");
        return Ok(Exit::Interrupted);
    }
    let searches = searches?;
    if let [Err(error)] = &searches[..] {
        return Err(error.clone().at(&targets[0]));
    }

    let measured: Vec<&MeasuredFunction> = searches.iter().flatten().collect();
    for function in &measured {
        check_code(function.plan.files())?;
    }
    for reason in measured
        .iter()
        .filter_map(|function| function.why_timed.as_ref())
        .unique()
    {
        warning!("{reason}");
    }
    if measured.is_empty() {
        let outcomes = FunctionOutcome::all(&targets, &searches, &[], None);
        FunctionsSummary {
            args,
            outcomes,
            config: None,
        }
        .print()?;
        return Ok(if args.check {
            Exit::ClaimNotSupported
        } else {
            Exit::Failed
        });
    }
    let mut unmeasured = Vec::new();
    for (target, search) in targets.iter().zip(&searches) {
        if let Err(error) = search {
            unmeasured.push((target, error));
        }
    }
    let config = search::save(
        &measured,
        &unmeasured,
        &notes(&targets, &searches),
        &request,
        &args.out,
        registry,
    )?;
    let results = Results::read(config.parent().expect("the config is in the run folder"))?;
    let analysis = Analysis::of(&results)?;
    if !args.no_report {
        report::save(&analysis)?;
        report::write_index(&args.out)?;
    }
    let findings = FunctionFindings::read(&results)?;
    let outcomes = FunctionOutcome::all(&targets, &searches, &findings, Some(&analysis));
    FunctionsSummary {
        args,
        outcomes,
        config: Some(&config),
    }
    .print()?;

    let has_failure = measured.len() < targets.len();
    Ok(if args.check && (has_failure || !analysis.passes()) {
        Exit::ClaimNotSupported
    } else if has_failure {
        Exit::Failed
    } else {
        Exit::Done
    })
}

/// The functions that the command line names, without repeats.
fn read_targets(args: &GrowthArgs) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for word in &args.subject {
        let mut target = Target::read(word)?;
        if target.name.is_empty() {
            target.name = args.function.clone().unwrap_or_default();
        }
        targets.push(target);
    }
    Ok(targets.into_iter().unique().collect())
}

/// Searches each function, and shows the progress. One that fails does not stop the rest.
fn measure_all(
    targets: &[Target],
    request: &FunctionRequest,
    registry: &Registry,
) -> Result<Vec<Result<MeasuredFunction>>> {
    let start = Instant::now();
    let finished = AtomicUsize::new(0);
    let measure = |target| {
        let search = search::measure(target, request, registry, targets.len() == 1);
        finished.fetch_add(1, Relaxed);
        search
    };
    let state = || {
        let (spent, budget) = (start.elapsed().as_secs_f64(), request.budget.as_secs_f64());
        let finished = finished.load(Relaxed);
        match targets.len() {
            1 => (spent / budget, format!("{spent:.0} s of at most {budget}")),
            total => (
                finished as f64 / total as f64,
                format!("{finished} of {}", counted(total as u64, "function")),
            ),
        }
    };
    let measure_each = || Ok(targets.par_iter().with_max_len(1).map(measure).collect());
    progress::show(state, LOG_INTERVAL, || {
        pauses::watching(|| threads::install(None, measure_each))
    })
}

/// The sentences for the report on all that was left out.
fn notes(targets: &[Target], searches: &[Result<MeasuredFunction>]) -> Vec<String> {
    let mut notes = Vec::new();
    for (target, search) in targets.iter().zip(searches) {
        match search {
            Ok(function) if targets.len() == 1 => notes.extend(function.notes.iter().cloned()),
            Ok(function) => notes.extend(
                function
                    .notes
                    .iter()
                    .map(|note| format!("`{target}`: {note}")),
            ),
            Err(error) => notes.push(format!(
                "`{target}` could not be measured: {}.",
                search::brief(error)
            )),
        }
    }
    notes
}
