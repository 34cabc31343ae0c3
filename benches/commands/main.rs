//! Times every command and Python call on a small input, a large one and one ten times as large.
//!
//! `cargo bench --bench commands -- WORD` runs only the jobs whose name contains `WORD`. With
//! `BASELINE` set to another build of ludometer, each command is also timed with that build, and
//! the last column is the ratio of their CPU times. The Python calls need `cloudpickle`.
#![expect(clippy::print_stdout)]

mod inputs;
mod jobs;

use std::path::Path;

use ludometer::{Design, Plan, Registry, Result, Results, RunOptions, execute};

use jobs::{JOBS, Job};

const OUR_BINARY: &str = env!("CARGO_BIN_EXE_ludometer");
const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// What one command cost, with all of its child processes.
struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    bytes: f64,
}

/// The words of `line` as a command that uses `binary`.
fn command(binary: &str, line: &str) -> Vec<String> {
    let mut words = Vec::new();
    if let Some(code) = line.strip_prefix("python: ") {
        words.push("env".to_owned());
        words.push(format!("LUDOMETER_BINARY={binary}"));
        words.push(format!("PYTHONPATH={REPOSITORY}/python:."));
        words.extend(["python3", "-c"].map(str::to_owned));
        words.push(format!("import ludometer, model; {code}"));
    } else {
        words.push(binary.to_owned());
        words.extend(line.split_whitespace().map(str::to_owned));
    }
    words
}

/// Runs a command in the current folder, with the kind `program`. Returns `None` if it fails.
fn measure(words: Vec<String>) -> Result<Option<Cost>> {
    let design = Design::new("program").command(words);
    let plan = Plan::new(&design.timeout(3_600.0).trials(1), &Registry::builtin())?;
    execute(&plan, "costs", RunOptions::default().fresh(true))?;
    let results = Results::read("costs")?;
    let cell = results.cells().next().expect("there is one cell");
    if !cell.is_complete() {
        return Ok(None);
    }
    let mean = |name| cell.summary(name).and_then(|cost| cost.mean()).unwrap();
    Ok(Some(Cost {
        seconds: mean("time"),
        cpu_seconds: mean("cpu"),
        bytes: mean("rss"),
    }))
}

/// Runs a job in an empty folder, and returns the cost of its last command.
fn run(job: &Job, size: u64, binary: &str) -> Result<Option<Cost>> {
    let folder = tempfile::tempdir()?;
    std::env::set_current_dir(folder.path())?;
    for (name, text) in (job.files)(size) {
        std::fs::write(name, text)?;
    }
    let mut cost = None;
    for line in job.commands {
        cost = measure(command(binary, &line.replace("{n}", &size.to_string())))?;
    }
    std::env::set_current_dir(Path::new(REPOSITORY))?;
    Ok(cost)
}

fn main() -> Result<()> {
    ludometer::supervise_children();
    let filter = std::env::args().skip(1).find(|word| word != "--bench");
    let filter = filter.unwrap_or_default();
    let baseline = std::env::var("BASELINE").ok();
    for job in JOBS.iter().filter(|job| job.name.contains(&filter)) {
        for size in job.sizes {
            print!("{:<34} {size:>13} ", job.name);
            let Some(ours) = run(job, size, OUR_BINARY)? else {
                println!("failed");
                continue;
            };
            print!(
                "{:7.3} s {:7.3} s of CPU {:5.0} MB",
                ours.seconds,
                ours.cpu_seconds,
                ours.bytes / 1e6
            );
            if let Some(baseline) = &baseline
                && let Some(theirs) = run(job, size, baseline)?
            {
                print!(" {:6.2}×", ours.cpu_seconds / theirs.cpu_seconds);
            }
            println!();
        }
    }
    Ok(())
}
