//! The options of `growth`.

use std::path::PathBuf;
use std::time::Duration;

use crate::cli::help::verbatim;
use crate::cli::job::parse_count;
use crate::programs::functions::Target;

/// The limits of `--budget`: from two seconds to a week.
const BUDGET_SECONDS: std::ops::RangeInclusive<f64> = 2.0..=604_800.0;
/// A size must fit a config's 64-bit integers.
pub const MAX_SIZE: f64 = 9e18;

const SUBJECT_HELP: &str = "Functions, such as sort.py:merge_sort; or a program and its \
    arguments, with {n} where the size goes (the program is run without a shell)";
const GENERATOR_HELP: &str = "For a program: a command that prints its input, such as \"seq \
    {n}\". The program gets that on standard input, and as the file {input}";

#[derive(clap::Args)]
pub struct GrowthArgs {
    /// A time complexity claim to judge, such as "O(n log n)"
    #[arg(long, value_name = "CLAIM")]
    pub time: Option<String>,
    /// A space complexity claim to judge, such as "O(n)"
    #[arg(long, value_name = "CLAIM")]
    pub space: Option<String>,
    /// The function to measure in each file, or inside a compiled program
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// For a function: its arguments, such as "ints(n), -1" [default: inferred from its parameter
    /// types]
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        conflicts_with = "setup"
    )]
    pub args: Option<String>,
    /// For a function: a setup function that takes the sizes and returns the arguments. It is not
    /// measured
    #[arg(long, value_name = "FUNCTION")]
    pub setup: Option<String>,
    /// For a function: try only this shape of input, such as sorted [default: all shapes]
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// For a program: judge --time on this number, which the program prints
    #[arg(long, value_name = "NAME")]
    pub metric: Option<String>,
    #[arg(long, value_name = "COMMAND", help = verbatim(GENERATOR_HELP))]
    pub generator: Option<String>,
    /// The time limit for each function or program; measuring stops sooner if the answer is clear
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_budget)]
    pub budget: Duration,
    /// The smallest size to try [default: 4, or less if the largest is under 32]
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub from: Option<u64>,
    /// The largest size to try
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub to: Option<u64>,
    /// Where to create the run folder
    #[arg(long, value_name = "DIR", default_value = "results")]
    pub out: PathBuf,
    /// Print the complexity classes and verdicts as JSON
    #[arg(long)]
    pub json: bool,
    /// Exit with status 3 unless every claim is supported
    #[arg(long)]
    pub check: bool,
    /// Store the results but write no report (used by the Python package)
    #[arg(long, hide = true)]
    pub no_report: bool,
    #[arg(
        required = true,
        trailing_var_arg = true,
        value_name = "FILE:FUNCTION | COMMAND"
    )]
    #[arg(help = verbatim(SUBJECT_HELP))]
    pub subject: Vec<String>,
}

impl GrowthArgs {
    /// Whether the subject is functions. A script that takes `{n}` or an input is a command.
    pub fn names_functions(&self) -> bool {
        let first = &self.subject[0];
        let is_command =
            self.generator.is_some() || self.subject.iter().any(|word| word.contains("{n}"));
        match Target::parse(first) {
            Some(target) => !target.name.is_empty() || !is_command,
            // A function in another language gets the error that lists ours.
            None => first.contains(':') && !is_command,
        }
    }

    /// The first option that was given and does not apply to the subject.
    pub fn misplaced_flag(&self, names_functions: bool) -> Option<&'static str> {
        let flags = if names_functions {
            vec![("--metric", &self.metric), ("--generator", &self.generator)]
        } else {
            vec![
                ("--args", &self.args),
                ("--setup", &self.setup),
                ("--case", &self.case),
            ]
        };
        flags
            .into_iter()
            .find(|(_, value)| value.is_some())
            .map(|(flag, _)| flag)
    }
}

fn parse_budget(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds) if BUDGET_SECONDS.contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!(
            "give a number of seconds from {} to {}",
            BUDGET_SECONDS.start(),
            BUDGET_SECONDS.end()
        )),
    }
}

fn parse_size(text: &str) -> Result<u64, String> {
    parse_count(text, MAX_SIZE).ok_or_else(|| format!("give a whole number from 1 to {MAX_SIZE:e}"))
}
