//! The command line: a file for each verb.

mod fit;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::console::{self, note};
use crate::error::{Exit, Result};
use crate::experiment::Registry;

#[derive(Parser)]
#[command(name = "ludometer", version, about, arg_required_else_help = true)]
enum Verb {
    /// Find how a column of any CSV grows with another, and judge a claim about it
    Fit(fit::Args),
}

/// Runs the command line with the experiments in `registry`.
///
/// Call it first thing in `main`: the binary is also started afresh to watch over users' programs.
pub fn main(registry: Registry) -> ExitCode {
    #[cfg(unix)]
    if let Some(status) = crate::child::supervisor::take_over() {
        return status;
    }
    let mut exit = dispatch(&registry).unwrap_or_else(|error| {
        note!("error: {error}");
        error.exit()
    });
    if let Some(error) = console::output_error()
        && error.kind() != std::io::ErrorKind::BrokenPipe
    {
        note!("error: cannot write to standard output: {error}");
        exit = Exit::Failed;
    }
    ExitCode::from(exit as u8)
}

fn definition(registry: &Registry) -> clap::Command {
    Verb::command().subcommands(registry.commands.iter().map(|game| game.definition.clone()))
}

fn dispatch(registry: &Registry) -> Result<Exit> {
    let matches = definition(registry).get_matches();
    for game in &registry.commands {
        if let Some(matches) = matches.subcommand_matches(game.definition.get_name()) {
            return (game.run)(matches);
        }
    }
    match Verb::from_arg_matches(&matches)? {
        Verb::Fit(args) => fit::run(args),
    }
}
