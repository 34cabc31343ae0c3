//! One run of a command under one of Valgrind's tools, and the files that it leaves.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use crate::programs::shims;
use crate::support::child::{self, Command, Scratch, limits};
use crate::support::error::{Cause, Error, Result};
use crate::support::input;

/// The first of these makes Valgrind ignore `VALGRIND_OPTS` and any `.valgrindrc`.
const COMMON_OPTIONS: [&str; 3] = [
    "--command-line-only=yes",
    "--vgdb=no",
    "--read-inline-info=no",
];
/// The largest stack that Valgrind is told to allow, if the user's limit is higher still.
const MAX_STACK_BYTES: u64 = 2_000_000_000;
/// A program may raise its own stack limit, which has no effect under Valgrind.
const MIN_STACK_BYTES: u64 = 1 << 28;
/// Settings that make a count repeatable, for the variables that the user has not set: a fixed hash
/// seed for Python, and OpenMP threads that sleep while they wait.
const DEFAULT_VARIABLES: [(&str, &str); 2] =
    [("PYTHONHASHSEED", "0"), ("OMP_WAIT_POLICY", "passive")];
/// How long processes that outlive the program get to write their counts before they are killed.
const GRACE_PERIOD: Duration = Duration::from_secs(15);
/// How much of Valgrind's log a failure quotes.
const MAX_QUOTED_LOG_LINES: usize = 12;
/// A folder that cannot take this much more may have cut one of Valgrind's files short.
const MIN_FREE_BYTES: usize = 64 << 10;

/// Runs the program that is being counted, in a session and under a tool.
pub type Run<'a> = &'a dyn Fn(&Session, Tool) -> Result<()>;

pub struct Tool {
    pub name: &'static str,
    pub options: Vec<String>,
    pub environment: Vec<(OsString, OsString)>,
}

/// The temporary folder for the files of one run.
pub struct Session(Scratch);

impl Tool {
    pub fn new(name: &'static str, options: &[&str]) -> Self {
        let options = options.iter().map(|&option| option.to_owned()).collect();
        Self {
            name,
            options,
            environment: Vec::new(),
        }
    }
}

impl Session {
    pub fn new() -> Result<Self> {
        Scratch::new().map(Self)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// An option that names a file of this session. In `name`, `%p` stands for the process id.
    pub fn file_option(&self, option: &str, name: &str) -> String {
        format!(
            "{option}={}/{name}",
            self.0.path().to_string_lossy().replace('%', "%%")
        )
    }

    pub fn run(&self, tool: &Tool, command: &Command) -> Result<()> {
        let ran = child::run_to_end("under Valgrind, the program", &self.wrap(tool, command));
        // Valgrind ignores a failed write.
        let probe_bytes = limits::max_file_bytes()
            .unwrap_or(u64::MAX)
            .min(MIN_FREE_BYTES as u64);
        fs::write(self.path("probe"), vec![0; probe_bytes as usize])
            .map_err(|error| Scratch::write_error(&error))?;
        ran.map(drop).map_err(|error| self.with_log(error))
    }

    /// The text of each file whose name begins with `prefix`.
    pub fn texts(&self, prefix: &str) -> impl Iterator<Item = String> {
        self.files(prefix)
            .filter_map(|path| Some(input::decode(&fs::read(path).ok()?)))
    }

    /// Valgrind's log of each process, since the last `exec` in that process.
    pub fn logs(&self) -> impl Iterator<Item = String> {
        self.texts("log.")
    }

    /// How many processes ran under Valgrind. Each opens its log as it starts, so this includes
    /// those that never wrote a count.
    pub fn processes(&self) -> usize {
        self.files("log.").count()
    }

    /// The error for a run in which no process wrote a count.
    pub fn no_count(&self) -> Error {
        self.with_log(Error::failure("Valgrind wrote no count"))
    }

    fn files(&self, prefix: &str) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.0.path()).into_iter().flatten().flatten();
        entries
            .filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
            .map(|entry| entry.path())
    }

    fn wrap(&self, tool: &Tool, command: &Command) -> Command {
        let stack_bytes = limits::max_stack_bytes().unwrap_or(u64::MAX);
        let stack_bytes = stack_bytes.clamp(MIN_STACK_BYTES, MAX_STACK_BYTES);
        let mut words = vec!["valgrind".to_owned(), format!("--tool={}", tool.name)];
        words.extend(COMMON_OPTIONS.map(str::to_owned));
        words.extend([
            // By default, a frame of over 2 MB is taken for a switch to another stack.
            format!("--max-stackframe={stack_bytes}"),
            format!("--main-stacksize={stack_bytes}"),
            self.file_option("--log-file", "log.%p"),
        ]);
        words.extend(tool.options.iter().cloned());
        words.push("--".to_owned());

        let mut command = shims::bypassed(command);
        command.words.splice(..0, words);
        command.environment.extend(tool.environment.iter().cloned());
        for (name, value) in DEFAULT_VARIABLES {
            if env::var_os(name).is_none() {
                command.environment.push((name.into(), value.into()));
            }
        }
        // Valgrind would otherwise download debugging information.
        command.unset_variables.push("DEBUGINFOD_URLS".into());
        Command {
            grace_period: GRACE_PERIOD,
            ..command
        }
    }

    /// Valgrind's own words tell its failures, such as an instruction that it lacks, from the program's.
    fn with_log(&self, error: Error) -> Error {
        let logs: Vec<String> = self.logs().collect();
        let lines: Vec<&str> = logs
            .iter()
            .flat_map(|log| complaints(log))
            .take(MAX_QUOTED_LOG_LINES)
            .collect();
        match lines.is_empty() || error.cause == Cause::Timeout {
            true => error,
            false => Error::failure(format!("{error}\nValgrind says:\n{}", lines.join("\n"))),
        }
    }
}

/// The lines of a log, without its banner, the process id before each line, and the verbose remarks
/// that start with `--`.
fn complaints(log: &str) -> impl Iterator<Item = &str> {
    let banner_lines = log.lines().position(|line| line.contains("== Parent PID:"));
    let lines = log.lines().skip(banner_lines.map_or(0, |last| last + 1));
    lines
        .filter(|line| !line.starts_with("--"))
        .map(without_pid)
        .filter(|line| !line.is_empty())
}

fn without_pid(line: &str) -> &str {
    let after_pid = line
        .strip_prefix("==")
        .and_then(|rest| rest.split_once("=="));
    after_pid.map_or(line, |(_, message)| message).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn complaints_leave_out_the_banner_and_verbose_remarks() {
        let log = "==7== Massif\n==7== Parent PID: 6\n==7== \n--7-- Reading\n==7== Bad opcode\n";
        assert_eq!(Vec::from_iter(complaints(log)), ["Bad opcode"]);
        assert_eq!(
            Vec::from_iter(complaints("vex: unhandled\n")),
            ["vex: unhandled"]
        );
    }
}
