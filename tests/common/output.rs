//! What a finished command printed, and assertions about it.
//!
//! The formats of the lines that count trials are known only to this file.

use std::process::{Command, Output};

use super::keywords::{assert_line_with, mentions};

/// The exit status and the output of a finished command.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The numbers in the line `ran N trials in T s; reused M`.
#[derive(Debug, PartialEq)]
pub struct TrialCounts {
    pub ran: u64,
    pub reused: u64,
}

/// The numbers of trials that `run --dry-run` or `submit` announces.
#[derive(Debug, PartialEq)]
pub struct PlannedTrials {
    pub stored: u64,
    pub to_run: u64,
}

impl Ran {
    /// Runs `command` to its end.
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(
            self.status,
            Some(status),
            "\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that one line of standard output has the [key words](super::keywords) of `pattern`.
    #[track_caller]
    pub fn prints(&self, pattern: &str) -> &Self {
        assert_line_with(&self.stdout, pattern);
        self
    }

    /// Asserts that one warning or error has the [key words](super::keywords) of `pattern`.
    #[track_caller]
    pub fn warns(&self, pattern: &str) -> &Self {
        assert!(
            self.warnings()
                .iter()
                .any(|warning| mentions(warning, pattern)),
            "no message with {pattern:?} in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn warns_of_nothing(&self) -> &Self {
        assert_eq!(self.warnings(), [""; 0]);
        self
    }

    /// The warnings and errors on standard error. Lines that an error quotes from a config are left
    /// out, so that a test's own input cannot pass for a message about it.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<String> = Vec::new();
        for line in self.stderr.lines() {
            if line.starts_with("warning:") || line.starts_with("error:") {
                warnings.push(line.to_owned());
            } else if !is_quoted_source(line)
                && let Some(warning) = warnings.last_mut()
            {
                warning.push('\n');
                warning.push_str(line);
            }
        }
        warnings
    }

    /// The last line of standard output, where `play` gives the result of a game.
    pub fn last_line(&self) -> &str {
        self.stdout.lines().last().unwrap_or_default()
    }

    /// Standard output, parsed as JSON.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("the output is not JSON ({error}): {self:#?}"),
        }
    }

    /// How many trials a run of one config computed and reused.
    #[track_caller]
    pub fn trial_counts(&self) -> TrialCounts {
        let line = self.only_line_with("ran … reused");
        TrialCounts {
            ran: number_after(line, "ran"),
            reused: number_after(line, "reused"),
        }
    }

    #[track_caller]
    pub fn ran(&self, trials: u64) -> &Self {
        assert_eq!(self.trial_counts().ran, trials, "{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn reused(&self, trials: u64) -> &Self {
        assert_eq!(self.trial_counts().reused, trials, "{}", self.stdout);
        self
    }

    /// How many trials a dry run or a submission of one config found stored and missing.
    #[track_caller]
    pub fn planned_trials(&self) -> PlannedTrials {
        let line = self.only_line_with("stored already … to run");
        PlannedTrials {
            stored: number_before(line, "stored already"),
            to_run: number_before(line, "to run"),
        }
    }

    #[track_caller]
    fn only_line_with(&self, pattern: &str) -> &str {
        let lines: Vec<&str> = self
            .stdout
            .lines()
            .filter(|line| mentions(line, pattern))
            .collect();
        assert_eq!(lines.len(), 1, "lines with {pattern:?} in {self:#?}");
        lines[0]
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

/// Removes the seconds from each line `ran N trials in T s; reused M`, since they vary.
pub fn without_elapsed_time(text: &str) -> String {
    let mut result = String::new();
    for line in text.lines() {
        match (line.split_once(" in "), line.split_once(" s; ")) {
            (Some((before, _)), Some((_, after))) => result += &format!("{before} {after}\n"),
            _ => result += &format!("{line}\n"),
        }
    }
    result
}

/// Whether `line` is part of a source excerpt, such as `3 | size = 0` or the marks under it.
fn is_quoted_source(line: &str) -> bool {
    line.trim_start_matches(|character: char| character.is_ascii_digit() || character == ' ')
        .starts_with('|')
}

fn number_after(line: &str, label: &str) -> u64 {
    let (_, after) = line.split_once(label).unwrap();
    parse_count(after.split_whitespace().next().unwrap())
}

fn number_before(line: &str, label: &str) -> u64 {
    let (before, _) = line.split_once(label).unwrap();
    parse_count(before.split_whitespace().last().unwrap())
}

fn parse_count(word: &str) -> u64 {
    word.replace(',', "").parse().unwrap()
}
