//! Counts the instructions of a program and all its children, each exactly once.
//!
//! Cachegrind is the faster tool, but suits only a single process: a forked child starts with its
//! parent's count, and an `exec` discards the count so far. Callgrind can write its count out and
//! clear it just before each of those calls.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::call_graph::is_cost_line;
use super::profile_pipe::{self, Dump};
use super::session::{RunProgram, Session, Tool};
use crate::programs::counter::Count;
use crate::support::error::Result;

/// The C library's functions that create a process. None of them calls another, so each call
/// stands for exactly one child.
pub const FORK_FUNCTIONS: [&str; 3] = ["fork", "vfork", "posix_spawn*"];
/// The functions that replace a process's program: the C library's, and Go's.
const EXEC_FUNCTIONS: [&str; 4] = [
    "execve",
    "execveat",
    "fexecve",
    "syscall.runtime_BeforeExec",
];

/// What Callgrind wrote in one run.
struct Profiles {
    dumps: Vec<Dump>,
    /// How many processes ran, including any that wrote no dump.
    processes: usize,
}

/// Counts the program's instructions. `has_forked` is set once the program is seen to fork, so that
/// later counts skip Cachegrind.
pub fn count(run: RunProgram, has_forked: &AtomicBool) -> Result<Count> {
    let mut is_one_process = false;
    if !has_forked.load(Relaxed) {
        let session = Session::new()?;
        run(&session, cachegrind(&session))?;
        is_one_process = session.process_count() == 1;
        if !is_one_process {
            has_forked.store(true, Relaxed);
        } else if let Some(total) = session
            .read_files("out.")
            .find_map(|text| cachegrind_total(&text))
        {
            return Ok(Count {
                value: total as f64,
                is_incomplete: false,
            });
        }
    }

    let mut profiles = profile(run, &BTreeSet::new())?;
    if profiles.has_unseen_fork() {
        profiles = profile(run, &possible_fork_functions(run)?)?;
    }
    // If Cachegrind saw a single process but wrote no count, that process called `exec`.
    let has_unseen_exec = is_one_process && !profiles.dumps.iter().any(is_before_exec);
    Ok(Count {
        value: profiles
            .dumps
            .iter()
            .map(|dump| dump.instructions as f64)
            .sum(),
        is_incomplete: has_unseen_exec
            || profiles.has_unseen_fork()
            || profiles.has_killed_process(),
    })
}

impl Profiles {
    /// Whether some child began with a count that its parent had not cleared.
    fn has_unseen_fork(&self) -> bool {
        let forks = self
            .dumps
            .iter()
            .filter(|dump| dump.before.is_some() && !is_before_exec(dump));
        forks.count() + 1 < self.processes
    }

    /// Whether some process wrote no final count. Valgrind writes one when a process exits, or dies
    /// of any signal except SIGKILL.
    fn has_killed_process(&self) -> bool {
        self.dumps
            .iter()
            .filter(|dump| dump.before.is_none())
            .count()
            < self.processes
    }
}

fn is_before_exec(dump: &Dump) -> bool {
    dump.before
        .as_deref()
        .is_some_and(|function| EXEC_FUNCTIONS.contains(&function))
}

/// Configures Cachegrind. Child programs are not traced, since their counts would not be used.
fn cachegrind(session: &Session) -> Tool {
    let mut tool = Tool::new(
        "cachegrind",
        &["--quiet", "--cache-sim=no", "--branch-sim=no"],
    );
    tool.options
        .push(session.file_option("--cachegrind-out-file", "out.%p"));
    tool
}

/// Configures Callgrind to trace every child and write to the session's `file`, with the extra `options`.
pub fn callgrind(session: &Session, file: &str, options: &[&str]) -> Tool {
    let mut tool = Tool::new(
        "callgrind",
        &[&["--quiet", "--trace-children=yes"], options].concat(),
    );
    tool.options
        .push(session.file_option("--callgrind-out-file", file));
    // The signals by which Go preempts its threads can make Callgrind fail an assertion.
    let mut go_settings = env::var_os("GODEBUG").unwrap_or_default();
    go_settings.push(if go_settings.is_empty() { "" } else { "," });
    go_settings.push("asyncpreemptoff=1");
    tool.environment.push(("GODEBUG".into(), go_settings));
    tool
}

/// Runs Callgrind, with a dump before each fork, each `exec` and each call of `other_functions`.
fn profile(run: RunProgram, other_functions: &BTreeSet<String>) -> Result<Profiles> {
    let session = Session::new()?;
    let mut tool = callgrind(&session, "profiles", &["--combine-dumps=yes"]);
    let functions = FORK_FUNCTIONS.into_iter().chain(EXEC_FUNCTIONS);
    let functions = functions.chain(other_functions.iter().map(String::as_str));
    tool.options
        .extend(functions.map(|function| format!("--dump-before={function}")));
    let dumps = profile_pipe::collect(&session.path("profiles"), || run(&session, tool))?;
    if dumps.is_empty() {
        return Err(session.no_count_error());
    }
    Ok(Profiles {
        dumps,
        processes: session.process_count(),
    })
}

/// Returns the functions that make at least one system call, and no more than there are processes.
///
/// The function that forks is among them, whatever its name. In a program that is stripped of its
/// symbols, Callgrind names a function by its address.
fn possible_fork_functions(run: RunProgram) -> Result<BTreeSet<String>> {
    let session = Session::new()?;
    let options = ["--collect-systime=yes", "--compress-strings=no"];
    run(&session, callgrind(&session, "out.%p", &options))?;
    let mut max_calls = BTreeMap::<String, usize>::new();
    for text in session.read_files("out.") {
        for (function, calls) in system_calls(&text) {
            let max = max_calls.entry(function.to_owned()).or_default();
            *max = calls.max(*max);
        }
    }
    let processes = session.process_count();
    max_calls.retain(|_, calls| (1..=processes).contains(calls));
    Ok(max_calls.into_keys().collect())
}

/// Counts the system calls that each function made directly. Each cost line of the Callgrind
/// `profile` holds a position, the instructions and the system calls.
fn system_calls(profile: &str) -> BTreeMap<&str, usize> {
    let mut calls = BTreeMap::new();
    let mut function = "";
    let mut lines = profile.lines();
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix("fn=") {
            function = name;
        } else if line.starts_with("calls=") {
            // The next line is the cost of the function that is called.
            lines.next();
        } else if is_cost_line(line)
            && let Some(Ok(count)) = line.split_whitespace().nth(2).map(str::parse::<usize>)
        {
            *calls.entry(function).or_default() += count;
        }
    }
    calls
}

/// Returns the instruction count in a Cachegrind file, or `None` if the file is truncated.
///
/// The last line has a count for each of the `events`, in order. The event `Ir` is instructions,
/// and a dot or a missing count means 0.
fn cachegrind_total(text: &str) -> Option<u64> {
    let text = text.strip_suffix('\n')?;
    let field = |name| text.lines().rev().find_map(|line| line.strip_prefix(name));
    let column = field("events:")?
        .split_whitespace()
        .position(|event| event == "Ir")?;
    match field("summary:")?.split_whitespace().nth(column) {
        None | Some(".") => Some(0),
        Some(count) => count.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instructions_are_read_from_their_own_column() {
        let read = |events: &str, summary: &str| {
            cachegrind_total(&format!(
                "cmd: ./a 5\nevents: {events}\nfn=main\n1 7\nsummary: {summary}\n"
            ))
        };
        assert_eq!(read("Ir", "12345678901234"), Some(12_345_678_901_234));
        assert_eq!(read("Dr Ir Dw", "3 7 ."), Some(7));
        assert_eq!(read("Dr Ir", "3 ."), Some(0));
        assert_eq!(read("Dr", "3"), None);
        assert_eq!(cachegrind_total("cmd: ./a\nevents: Ir\n1 7\n"), None);
        assert_eq!(cachegrind_total("cmd: ./a\nevents: Ir\nsummary: 12"), None);
    }

    #[test]
    fn a_functions_system_calls_leave_out_those_of_its_callees() {
        let profile = "fn=main\n0 5\ncfn=0x40\ncalls=3 0\n0 30 3\n\nfn=0x40\n0 20 2\n+1 10 1 7\n";
        assert_eq!(system_calls(profile), BTreeMap::from([("0x40", 3)]));
    }
}
