//! `growth`: how the time and space of a function or a command grow, at sizes that it finds itself.

mod command;
mod command_advice;
mod command_resource;
mod command_summary;
mod function;
mod function_summary;
mod json;
mod options;

use std::path::Path;

use clap::FromArgMatches;

use crate::pipeline::registry::Registry;
use crate::support::error::{Error, Exit, Result};
use crate::support::warnings::warning;
pub use options::GrowthArgs;

/// `definition` is that of the whole command line, from which `args` were read.
pub fn run(mut args: GrowthArgs, definition: clap::Command, registry: &Registry) -> Result<Exit> {
    let first = Path::new(&args.subject[0]);
    if first.is_dir() && which::which(first).is_err() {
        return Err(Error::new(format!(
            "{} is a folder; name the files in it, as in `ludometer growth {} --function NAME`",
            first.display(),
            first.join("*.py").display()
        )));
    }
    let names_functions = args.names_functions();
    if names_functions {
        // The options after a command are that command's own, but those after a function are ours.
        let without_command = |growth: clap::Command| {
            growth.mut_arg("subject", |subject| subject.trailing_var_arg(false))
        };
        let matches = definition
            .mut_subcommand("growth", without_command)
            .get_matches_from(wild::args_os());
        args = GrowthArgs::from_arg_matches(
            matches
                .subcommand_matches("growth")
                .expect("this is `growth`"),
        )?;
    }
    if let Some(flag) = args.misplaced_flag(names_functions) {
        return Err(Error::new(if names_functions {
            format!(
                "{flag} is for a command, as in `ludometer growth {flag} … -- ./prog {{n}}`, and not for a function"
            )
        } else {
            format!(
                "{flag} is for a function, as in `ludometer growth sort.py:merge_sort {flag} …`, and not for a command"
            )
        }));
    }
    if args.from.zip(args.to).is_some_and(|(from, to)| to <= from) {
        return Err(Error::new("--to must be above --from"));
    }
    if args.check && args.time.is_none() && args.space.is_none() {
        warning!("--check has nothing to check; give a claim with --time or --space");
    }
    if names_functions {
        function::run(&args, registry)
    } else {
        command::run(&args, registry)
    }
}
