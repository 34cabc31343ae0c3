//! The command line: one file for each command, and a few that commands share.

mod compare;
mod config_files;
mod dry_run;
mod export;
mod fit;
mod fit_output;
mod growth;
mod growth_json;
mod help;
mod hex;
mod init;
mod job;
mod list;
mod play;
mod plot;
mod progress;
mod replay;
mod report;
mod run;
mod sbatch;
mod selection;
mod slurm_scripts;
mod submit;
mod table;

use std::process::ExitCode;

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser};

use crate::pipeline::registry::Registry;
use crate::support::console::{self, note, out};
use crate::support::error::{Exit, Result};
use crate::support::events;

/// The hidden flag by which the Python package asks for [`events`].
const EVENTS_FLAG: &str = "events";

#[derive(Parser)]
#[command(name = "ludometer", version, about, arg_required_else_help = true)]
enum BuiltinCommand {
    /// Run experiment configs and write their reports, reusing stored results
    Run(run::RunArgs),
    /// Measure the time and space complexity of a function or a program
    Growth(growth::GrowthArgs),
    /// Rebuild a run's tables, charts and report from stored results, merging any shards
    Report(report::ReportArgs),
    /// Draw one figure from stored results, sized for a paper
    Plot(plot::PlotArgs),
    /// Print means and confidence intervals as Markdown, LaTeX, HTML, CSV or JSON
    Table(table::TableArgs),
    /// Compare two runs, such as two versions of a program or two machines
    Compare(compare::CompareArgs),
    /// Show the games of one trial as text, a web page, a game record or a picture
    Replay(replay::ReplayArgs),
    /// Write the example configs to a folder
    Init(init::InitArgs),
    /// Show the kinds of experiment, or describe one
    List(list::ListArgs),
    /// Find the complexity class of existing measurements, such as a CSV file
    Fit(fit::FitArgs),
    /// Run a config as a Slurm job array, then write its report
    Submit(submit::SubmitArgs),
    /// Play or watch a game in the terminal, or with --web in the browser
    Play(play::PlayArgs),
    /// Run a Hex agent as a GTP engine, for HexGui or another controller
    #[command(subcommand)]
    Hex(hex::HexCommand),
    /// Print a run's results for the Python package to read
    #[command(hide = true)]
    Export(export::ExportArgs),
    /// Print a tab-completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command line with the experiments in `registry`.
///
/// Call this function first thing in `main`, because further copies of the binary are started to
/// supervise users' programs.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     ludometer::main(ludometer::Registry::builtin())
/// }
/// ```
pub fn main(registry: Registry) -> ExitCode {
    crate::support::child::supervise_children();
    crate::support::warnings::on_warning(|warning| note!("warning: {warning}"));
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
    if exit == Exit::Interrupted {
        crate::support::interrupt::die();
    }
    ExitCode::from(exit as u8)
}

/// The whole command line, including the commands that games have registered.
fn definition(registry: &Registry) -> clap::Command {
    let game_commands = registry.commands.iter().map(|game| game.definition.clone());
    let events = Arg::new(EVENTS_FLAG)
        .long(EVENTS_FLAG)
        .action(ArgAction::SetTrue)
        .hide(true);
    let command = BuiltinCommand::command().arg(events);
    help::with_command_groups(command.subcommands(game_commands))
}

/// Parses the arguments and runs the command that they name.
fn dispatch(registry: &Registry) -> Result<Exit> {
    // On Windows the shell leaves patterns such as `submissions/*.py` for the program to expand.
    let matches = definition(registry).get_matches_from(wild::args_os());
    if matches.get_flag(EVENTS_FLAG) {
        events::enable();
    }
    for game in &registry.commands {
        if let Some(matches) = matches.subcommand_matches(game.definition.get_name()) {
            return (game.run)(matches);
        }
    }
    match BuiltinCommand::from_arg_matches(&matches)? {
        BuiltinCommand::Run(args) => run::run(args, registry),
        BuiltinCommand::Report(args) => report::run(args, registry),
        BuiltinCommand::Plot(args) => plot::run(args, registry),
        BuiltinCommand::Table(args) => table::run(args, registry),
        BuiltinCommand::Export(args) => export::run(args, registry),
        BuiltinCommand::Compare(args) => compare::run(args),
        BuiltinCommand::Growth(args) => growth::run(args, definition(registry), registry),
        BuiltinCommand::Replay(args) => replay::run(args, registry),
        BuiltinCommand::Hex(command) => hex::run(command, registry),
        BuiltinCommand::Init(args) => init::run(args),
        BuiltinCommand::List(args) => list::run(args, registry),
        BuiltinCommand::Fit(args) => fit::run(args),
        BuiltinCommand::Submit(args) => submit::run(args, registry),
        BuiltinCommand::Play(args) => play::run(args, registry),
        BuiltinCommand::Completions { shell } => {
            // Writing the script straight to standard output would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut definition(registry), "ludometer", &mut script);
            out!("{}", String::from_utf8_lossy(&script));
            Ok(Exit::Done)
        }
    }
}
