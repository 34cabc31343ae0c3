//! What the harness itself costs: for a trial, for a second thread, and for a move over the protocol.

mod common;

use std::fs;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use ludometer::{Cell, Experiment, Kind, Metric, Registry, Result, Stream, Trial};

/// With this set, the bench is `ludometer` with one more kind.
const AS_HARNESS: &str = "LUDOMETER_BENCH_HARNESS";
const FIRST_MOVE_AGENT: &str = "\
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message['type'] == 'move':
        print(json.dumps({'move': message['legal'][0]}), flush=True)
";

/// As near to no work as a trial with a stream and three metrics can be.
struct Die;

impl Experiment for Die {
    fn kind() -> Kind {
        Kind::new("die", "One roll")
            .metric(Metric::number("face", "Face", ""))
            .metric(Metric::number("square", "Square", ""))
            .metric(Metric::yes_no("six", "A six falls"))
    }

    fn prepare(_: &Cell) -> Result<Self> {
        Ok(Self)
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let face = 1 + trial.world().below(6);
        trial.record("face", face);
        trial.record("square", face * face);
        trial.record("six", face == 6);
        Ok(())
    }
}

/// Runs `config` from nothing.
fn run(folder: &Path, config: &str, flags: &str) {
    let _ = fs::remove_dir_all(folder.join("results"));
    fs::write(folder.join("x.toml"), config).unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(AS_HARNESS, "1");
    common::run(command, folder, &format!("run x.toml {flags}"));
}

fn group<'a>(
    criterion: &'a mut Criterion,
    name: &str,
    elements: u64,
) -> BenchmarkGroup<'a, WallTime> {
    let mut group = common::slow_group(criterion, name);
    group.throughput(Throughput::Elements(elements));
    group
}

fn runner(criterion: &mut Criterion, folder: &Path) {
    group(criterion, "runner", 10_000_000).bench_function("bare", |bencher| {
        bencher.iter(|| {
            (0..10_000_000)
                .map(|trial| Stream::new(black_box(trial)).below(6))
                .sum::<usize>()
        });
    });
    for (name, trials, flags) in [
        ("tallies", 100_000_000, ""),
        ("rows", 1_000_000, "--shard 1/1"),
    ] {
        let config = format!("kind = 'die'\ntrials = {trials}");
        group(criterion, "runner", trials).bench_function(name, |bencher| {
            bencher.iter(|| run(folder, &config, &format!("--jobs 1 {flags}")));
        });
    }
}

fn threads(criterion: &mut Criterion, folder: &Path) {
    const GAMES: u64 = 200_000_000;
    let config = format!("kind = 'ladders.race'\ntrials = {GAMES}");
    let mut group = group(criterion, "threads", GAMES);
    for jobs in ["1", "2"] {
        group.bench_function(jobs, |bencher| {
            bencher.iter(|| run(folder, &config, &format!("--jobs {jobs}")))
        });
    }
}

/// The same child and the same lines, with nothing on this side but the pipe.
fn bare_round_trips(folder: &Path, transcript: &str) {
    let mut command = Command::new("python3");
    command
        .arg("agent.py")
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut input, mut output) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()),
    );
    let mut reply = String::new();
    for line in transcript.split_inclusive('\n') {
        input.write_all(line.as_bytes()).unwrap();
        if line.starts_with(r#"{"type":"move""#) {
            reply.clear();
            assert!(output.read_line(&mut reply).unwrap() > 0);
        }
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

fn protocol(criterion: &mut Criterion, folder: &Path) {
    fs::write(folder.join("agent.py"), FIRST_MOVE_AGENT).unwrap();
    let against_random = "opponent = 'random'";
    for (kind, trials, more) in [
        ("snake.scores", 30, ""),
        ("checkers.match", 400, against_random),
        ("hex.match", 300, against_random),
    ] {
        let config = |command: &str| {
            format!(
                "kind = '{kind}'\ntrials = {trials}\n[params]\nagent = 'a'\n{more}\n[agents.a]\ncommand = {command}"
            )
        };
        let flags = "--jobs 1 --shard 1/1";
        run(
            folder,
            &config("['sh', '-c', 'tee transcript | python3 agent.py']"),
            flags,
        );
        let transcript = fs::read_to_string(folder.join("transcript")).unwrap();
        let moves = transcript.matches(r#"{"type":"move""#).count() as u64;
        let mut group = group(criterion, &format!("protocol/{kind}"), moves);
        group.bench_function("bare", |bencher| {
            bencher.iter(|| bare_round_trips(folder, &transcript))
        });
        group.bench_function("run", |bencher| {
            bencher.iter(|| run(folder, &config("['python3', 'agent.py']"), flags))
        });
    }
}

fn main() -> ExitCode {
    if std::env::var_os(AS_HARNESS).is_some() {
        return ludometer::main(Registry::builtin().with::<Die>());
    }
    let (mut criterion, folder) = (
        Criterion::default().configure_from_args(),
        tempfile::tempdir().unwrap(),
    );
    for bench in [runner, threads, protocol] {
        bench(&mut criterion, folder.path());
    }
    criterion.final_summary();
    ExitCode::SUCCESS
}
