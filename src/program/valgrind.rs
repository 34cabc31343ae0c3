//! Running a command under Valgrind, for a count that no other work on the machine can disturb.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{shims, valgrind_files as files};
use crate::child::{self, Command};
use crate::error::{Cause, Error, Result};
use crate::input;
use crate::spec::Counter;

/// Valgrind slows a program by less than this, and starts it in less than that.
const SLOWDOWN: u32 = 100;
const START_UP: Duration = Duration::from_secs(60);
/// How much of its log a failure quotes.
const KEPT_LOG_LINES: usize = 12;

/// Options here outrank any in a user's `.valgrindrc`.
const OPTIONS: [&str; 4] =
    ["--quiet", "--trace-children=yes", "--vgdb=no", "--read-inline-info=no"];
const CACHEGRIND: Tool = Tool("cachegrind", &["--cache-sim=no", "--branch-sim=no"]);
/// It writes its counts out and clears them just before a fork, but is four times as slow.
const CALLGRIND: Tool = Tool("callgrind", &["--dump-before=fork"]);
// By default a peak is right only to 1%.
const HEAP: Tool = Tool(
    "massif",
    &["--heap=yes", "--stacks=no", "--heap-admin=0", "--depth=1", "--peak-inaccuracy=0"],
);
const STACK: Tool = Tool("massif", &["--heap=no", "--stacks=yes", "--peak-inaccuracy=0"]);

/// A name, and its options.
struct Tool(&'static str, &'static [&'static str]);

/// An error that says how to get Valgrind, unless it is there.
pub fn check_valgrind() -> Result<()> {
    let remedy = match cfg!(target_os = "linux") {
        true => "install it, as with `sudo apt install valgrind` or `sudo dnf install valgrind`",
        false => "it needs Linux, which may be WSL or a container",
    };
    let found = which::which("valgrind").map(drop);
    found.map_err(|_| Error::new(format!("Valgrind is not on PATH; {remedy}")))
}

/// The time under Valgrind for a program that is allowed `limit` alone.
pub fn valgrind_limit(limit: Duration) -> Duration {
    START_UP + limit * SLOWDOWN
}

/// Instructions are summed over all the processes. Memory is the most that any one of them held.
pub fn count(counter: Counter, command: &Command) -> Result<f64> {
    let peak = |tool, field| {
        let peaks = run(tool, command, |text| files::peak(text, field))?;
        Ok(peaks.into_iter().max().unwrap_or(0) as f64)
    };
    match counter {
        Counter::Instructions => instructions(command),
        Counter::Heap => peak(&HEAP, "mem_heap_B"),
        Counter::Stack => peak(&STACK, "mem_stacks_B"),
    }
}

fn instructions(command: &Command) -> Result<f64> {
    let start = Instant::now();
    let mut profiles = run(&CACHEGRIND, command, files::profile)?;
    profiles.sort();
    // A forked child has its parent's command, and starts with its parent's count.
    if profiles.windows(2).any(|pair| pair[0].command == pair[1].command) {
        let timeout = command.timeout.saturating_sub(start.elapsed());
        profiles = run(&CALLGRIND, &Command { timeout, ..command.clone() }, files::profile)?;
    }
    Ok(profiles.iter().map(|profile| profile.instructions as f64).sum())
}

/// Gives what `parse` makes of the file of each process.
fn run<T>(tool: &Tool, command: &Command, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>> {
    let scratch = tempfile::Builder::new().prefix("ludometer-").tempdir();
    let scratch = scratch.map_err(Error::io("write in", &std::env::temp_dir()))?;
    let command = under(tool, command, scratch.path());
    if let Err(error) = child::run_to_end("under Valgrind, the program", &command) {
        return Err(with_log(error, scratch.path()));
    }
    // A process that is killed as the program ends may leave its file unfinished.
    let parsed: Vec<T> = texts(scratch.path(), "out.").filter_map(|text| parse(&text)).collect();
    if parsed.is_empty() {
        let error = Error::failure(format!("Valgrind's {} wrote no count", tool.0));
        return Err(with_log(error, scratch.path()));
    }
    Ok(parsed)
}

fn under(Tool(tool, options): &Tool, command: &Command, scratch: &Path) -> Command {
    let mut command = shims::bypassed(command);
    // In a file's name, %p is the id of the process.
    let scratch = scratch.to_string_lossy().replace('%', "%%");
    let own = [
        "valgrind".to_owned(),
        format!("--tool={tool}"),
        format!("--{tool}-out-file={scratch}/out.%p"),
        format!("--log-file={scratch}/log.%p"),
    ];
    let options = OPTIONS.iter().chain(*options).chain(&["--"]).map(|&option| option.to_owned());
    command.words.splice(..0, own.into_iter().chain(options));
    // Python keeps small objects out of malloc's sight, and hashes by chance, unless told not to.
    if *tool == HEAP.0 {
        command.environment.push(("PYTHONMALLOC".into(), "malloc".into()));
    }
    if std::env::var_os("PYTHONHASHSEED").is_none() {
        command.environment.push(("PYTHONHASHSEED".into(), "0".into()));
    }
    command
}

fn texts(folder: &Path, prefix: &str) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let ours = entries.filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix));
    ours.filter_map(|entry| Some(input::decode(&fs::read(entry.path()).ok()?)))
}

/// Valgrind's own words tell its failures, such as an instruction that it lacks, from the program's.
fn with_log(error: Error, scratch: &Path) -> Error {
    let log: String = texts(scratch, "log.").collect();
    let lines: Vec<&str> = files::complaints(&log).take(KEPT_LOG_LINES).collect();
    match lines.is_empty() || error.cause == Cause::Timeout {
        true => error,
        false => Error::failure(format!("{error}\nValgrind says:\n{}", lines.join("\n"))),
    }
}
