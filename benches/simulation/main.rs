//! The kinds `simulation` and `match` as whole commands, each against its baseline in the same run.
//!
//! `match` needs `pip install open_spiel`. The argument `match` runs it alone.
//! Set `LUDOMETER` to measure another build of the binary than the one that Cargo makes.
#![expect(clippy::print_stdout)]

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use ludometer::{Design, Plan, Registry, Result, Results, RunOptions, execute};

/// Each command is run this many times, in turn with its baseline, and its fastest run counts.
const ROUNDS: usize = 5;
/// The argument that makes this program a worker that does nothing.
const WORKER_FLAG: &str = "--worker";
const EMPTY_TRIALS: u64 = 1_000_000;
const CONNECT_FOUR_PAIRS: u64 = 20_000;

/// A Python function's cost, and the plain way to run it that is the baseline.
struct PythonJob {
    name: &'static str,
    microseconds: u64,
    trials: u64,
    jobs: u64,
    baseline: &'static str,
}

const PYTHON_JOBS: [PythonJob; 2] = [
    PythonJob {
        name: "20 µs, one worker, against a loop",
        microseconds: 20,
        trials: 200_000,
        jobs: 1,
        baseline: "loop",
    },
    PythonJob {
        name: "1 ms, two workers, against Pool(2)",
        microseconds: 1_000,
        trials: 20_000,
        jobs: 2,
        baseline: "pool",
    },
];

/// The seconds that a command took, with all its processes.
#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
}

/// Answers each request at once, with a write of its own.
fn serve() -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut output = io::stdout().lock();
    while input.skip_until(b'\n')? > 0 {
        output.write_all(b"{\"x\":1}\n")?;
        output.flush()?;
    }
    Ok(())
}

/// Runs a command once, measured by the kind `program`.
fn measure(words: &[String], folder: &Path) -> Result<Cost> {
    let design = Design::new("program").command(words.iter().map(String::as_str));
    let plan = Plan::new(&design.timeout(600.0).trials(1), &Registry::builtin())?;
    execute(
        &plan,
        folder.join("costs"),
        RunOptions::default().fresh(true),
    )?;
    let results = Results::read(folder.join("costs"))?;
    let cell = results.cells().next().expect("there is one cell");
    assert!(cell.is_complete(), "{:?}", cell.failures());
    let mean = |name| cell.summary(name).and_then(|cost| cost.mean()).unwrap();
    Ok(Cost {
        wall: mean("time"),
        cpu: mean("cpu"),
    })
}

/// The least costs of each of the `commands`, which take turns.
fn least_costs<const N: usize>(commands: [Vec<String>; N], folder: &Path) -> Result<[Cost; N]> {
    let mut least = [Cost {
        wall: f64::MAX,
        cpu: f64::MAX,
    }; N];
    for _ in 0..ROUNDS {
        for (words, least) in commands.iter().zip(&mut least) {
            let cost = measure(words, folder)?;
            least.wall = least.wall.min(cost.wall);
            least.cpu = least.cpu.min(cost.cpu);
        }
    }
    Ok(least)
}

/// Saves a config, and returns the command that runs it from scratch.
fn run_command(kind: &str, config: &str, jobs: u64, folder: &Path) -> Result<Vec<String>> {
    let [path, out] = ["x.toml", "results"].map(|name| folder.join(name).display().to_string());
    fs::write(&path, format!("kind = '{kind}'\n{config}"))?;
    let binary = env::var("LUDOMETER").unwrap_or(env!("CARGO_BIN_EXE_ludometer").to_owned());
    let words = [
        &binary,
        "run",
        &path,
        "--out",
        &out,
        "--fresh",
        "--jobs",
        &jobs.to_string(),
    ];
    Ok(words.map(str::to_owned).into())
}

fn compare(job: &PythonJob, folder: &Path) -> Result<()> {
    let PythonJob { name, trials, .. } = job;
    let model = folder.join("model.py").display().to_string();
    let arguments = [&model, "steps", &job.microseconds.to_string()];
    let output = Command::new("python3").args(arguments).output()?;
    let steps: u64 = String::from_utf8(output.stdout)?.trim().parse()?;
    let config =
        format!("function = 'model.py:walk'\ntrials = {trials}\n[params]\nsteps = {steps}");
    let baseline = [
        "python3",
        &model,
        job.baseline,
        &trials.to_string(),
        &steps.to_string(),
    ];
    let commands = [
        baseline.map(str::to_owned).into(),
        run_command("simulation", &config, job.jobs, folder)?,
    ];
    print_ratio(name, commands, folder)
}

/// Plays OpenSpiel's Connect Four between random players, through the example referee.
fn compare_connect_four(folder: &Path) -> Result<()> {
    let name = "Connect Four, against a loop";
    if !Command::new("python3")
        .args(["-c", "import pyspiel"])
        .output()?
        .status
        .success()
    {
        println!("{name:<36} not measured: it needs `pip install open_spiel`");
        return Ok(());
    }
    let script = folder.join("connect_four.py");
    fs::write(&script, include_str!("connect_four.py"))?;
    fs::write(
        folder.join("spiel.py"),
        include_str!("../../examples/referees/spiel.py"),
    )?;
    let config = format!(
        "function = 'spiel.py:play'\ntrials = {CONNECT_FOUR_PAIRS}\n\
         [params]\ngame = 'connect_four'\nagent = 'a'\nopponent = 'b'"
    );
    let baseline = vec![
        "python3".to_owned(),
        script.display().to_string(),
        CONNECT_FOUR_PAIRS.to_string(),
    ];
    print_ratio(
        name,
        [baseline, run_command("match", &config, 1, folder)?],
        folder,
    )
}

/// Measures a baseline and our own command, in that order.
fn print_ratio(name: &str, commands: [Vec<String>; 2], folder: &Path) -> Result<()> {
    let [baseline, ours] = least_costs(commands, folder)?;
    println!(
        "{name:<36} {:5.2} s against {:5.2} s: {:.2}× the time, {:.2}× the CPU",
        ours.wall,
        baseline.wall,
        ours.wall / baseline.wall,
        ours.cpu / baseline.cpu
    );
    Ok(())
}

fn main() -> Result<()> {
    if env::args().any(|argument| argument == WORKER_FLAG) {
        return Ok(serve()?);
    }
    ludometer::supervise_children();
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    compare_connect_four(folder)?;
    if env::args().any(|argument| argument == "match") {
        return Ok(());
    }
    fs::write(folder.join("model.py"), include_str!("model.py"))?;
    for job in &PYTHON_JOBS {
        compare(job, folder)?;
    }
    let worker = env::current_exe()?;
    let config = format!(
        "command = ['{}', '{WORKER_FLAG}']\ntrials = {EMPTY_TRIALS}",
        worker.display()
    );
    for jobs in [1, 2] {
        let [cost] = least_costs([run_command("simulation", &config, jobs, folder)?], folder)?;
        let [wall, cpu] = [cost.wall, cost.cpu].map(|seconds| seconds * 1e6 / EMPTY_TRIALS as f64);
        let name = format!("an empty compiled worker, --jobs {jobs}");
        println!("{name:<36} {wall:5.2} µs for a trial, {cpu:.2} µs of CPU");
    }
    Ok(())
}
