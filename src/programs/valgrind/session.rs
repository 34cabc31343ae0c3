//! Runs a command once under a Valgrind tool, and reads the files that the tool writes.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use crate::programs::shims;
use crate::support::child::{self, Command, Scratch, limits};
use crate::support::error::{Cause, Error, Result};
use crate::support::input;

/// The options for every tool. The first makes Valgrind ignore `VALGRIND_OPTS` and `.valgrindrc`.
const COMMON_OPTIONS: [&str; 3] = [
    "--command-line-only=yes",
    "--vgdb=no",
    "--read-inline-info=no",
];
/// The largest stack that Valgrind is told to allow, if the user's limit is higher still.
const MAX_STACK_BYTES: u64 = 2_000_000_000;
/// The smallest stack that Valgrind is told to allow. It is generous because a program cannot raise
/// its own stack limit under Valgrind.
const MIN_STACK_BYTES: u64 = 1 << 28;
/// Settings that make a count repeatable, for the variables that the user has not set: a fixed hash
/// seed for Python, and OpenMP threads that sleep while they wait.
const DEFAULT_VARIABLES: [(&str, &str); 2] =
    [("PYTHONHASHSEED", "0"), ("OMP_WAIT_POLICY", "passive")];
/// How long processes that outlive the program get to write their counts before they are killed.
const GRACE_PERIOD: Duration = Duration::from_secs(15);
/// An error quotes at most this many lines of Valgrind's log.
const MAX_QUOTED_LOG_LINES: usize = 12;
/// If the folder has less free space than this after a run, Valgrind's files may be truncated.
const MIN_FREE_BYTES: usize = 64 << 10;

/// A function that runs the measured program once, in a session and under a tool.
pub type RunProgram<'a> = &'a dyn Fn(&Session, Tool) -> Result<()>;

/// A Valgrind tool, with the options and environment variables to run it with.
pub struct Tool {
    pub name: &'static str,
    pub options: Vec<String>,
    pub environment: Vec<(OsString, OsString)>,
}

/// One run under Valgrind, with the temporary folder that holds its files.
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

    /// Returns the path of the session's file `name`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Returns `option` set to the session's file `name`, in which `%p` stands for the process id.
    pub fn file_option(&self, option: &str, name: &str) -> String {
        format!(
            "{option}={}/{name}",
            self.0.path().to_string_lossy().replace('%', "%%")
        )
    }

    /// Runs `command` under `tool`. An error quotes Valgrind's log.
    pub fn run(&self, tool: &Tool, command: &Command) -> Result<()> {
        let outcome = child::run_to_end("under Valgrind, the program", &self.wrap(tool, command));
        // Valgrind ignores a failed write, so a test write checks that the disk is not full.
        let probe_bytes = limits::max_file_bytes()
            .unwrap_or(u64::MAX)
            .min(MIN_FREE_BYTES as u64);
        fs::write(self.path("probe"), vec![0; probe_bytes as usize])
            .map_err(|error| Scratch::write_error(&error))?;
        outcome.map(drop).map_err(|error| self.append_log(error))
    }

    /// Returns the text of each file whose name begins with `prefix`.
    pub fn read_files(&self, prefix: &str) -> impl Iterator<Item = String> {
        self.files(prefix)
            .filter_map(|path| Some(input::decode(&fs::read(path).ok()?)))
    }

    /// Returns Valgrind's log of each process, since the last `exec` in that process.
    pub fn logs(&self) -> impl Iterator<Item = String> {
        self.read_files("log.")
    }

    /// Counts the processes that ran under Valgrind. Each opens its log as it starts, so this
    /// includes those that never wrote a count.
    pub fn process_count(&self) -> usize {
        self.files("log.").count()
    }

    /// Returns the error for a run in which no process wrote a count.
    pub fn no_count_error(&self) -> Error {
        self.append_log(Error::failure("Valgrind wrote no count"))
    }

    pub fn files(&self, prefix: &str) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.0.path()).into_iter().flatten().flatten();
        entries
            .filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
            .map(|entry| entry.path())
    }

    /// Returns the Valgrind command that runs `command` under `tool`.
    pub fn wrap(&self, tool: &Tool, command: &Command) -> Command {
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

        let mut command = shims::bypass(command);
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

    /// Adds Valgrind's log messages to `error`. They distinguish Valgrind's own failures, such as
    /// an unsupported instruction, from the program's.
    fn append_log(&self, error: Error) -> Error {
        let logs: Vec<String> = self.logs().collect();
        let lines: Vec<&str> = logs
            .iter()
            .flat_map(|log| log_messages(log))
            .take(MAX_QUOTED_LOG_LINES)
            .collect();
        if lines.is_empty() || error.cause == Cause::Timeout {
            return error;
        }
        Error::failure(format!("{error}\nValgrind says:\n{}", lines.join("\n")))
    }
}

/// Returns the lines of a log, without its banner, the process id before each line, and the verbose
/// output that starts with `--`.
fn log_messages(log: &str) -> impl Iterator<Item = &str> {
    let banner_lines = log.lines().position(|line| line.contains("== Parent PID:"));
    let lines = log.lines().skip(banner_lines.map_or(0, |last| last + 1));
    lines
        .filter(|line| !line.starts_with("--"))
        .map(without_pid)
        .filter(|line| !line.is_empty())
}

/// Strips the `==1234==` prefix from a line of a log.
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
    fn log_messages_leave_out_the_banner_and_verbose_remarks() {
        let log = "==7== Massif\n==7== Parent PID: 6\n==7== \n--7-- Reading\n==7== Bad opcode\n";
        assert_eq!(log_messages(log).collect::<Vec<_>>(), ["Bad opcode"]);
        assert_eq!(
            log_messages("vex: unhandled\n").collect::<Vec<_>>(),
            ["vex: unhandled"]
        );
    }
}
