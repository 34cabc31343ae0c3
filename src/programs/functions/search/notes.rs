//! Says which inputs and sizes a search had to leave out, and why.

use itertools::Itertools;

use super::sweep::{FailureKind, Sweep};
use crate::programs::functions::arguments::SETUP_CASE;
use crate::programs::functions::inputs::sizes_text;
use crate::support::console::listed;
use crate::support::error::Error;
use crate::support::group_by::group_by;

/// What went wrong in one case.
#[derive(PartialEq, Eq, Hash)]
struct Trouble {
    outcome: Outcome,
    /// The sizes, such as "n = 4".
    place: String,
    reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Outcome {
    SizeLeftOut,
    CaseSkipped,
    NeverEnds,
}

/// A sentence for each trouble that `sweeps` met. Cases with the same trouble share a sentence.
pub fn notes(sweeps: &[Sweep], names: &[String]) -> Vec<String> {
    let troubles: Vec<(&Sweep, Trouble)> = sweeps
        .iter()
        .filter_map(|sweep| Some((sweep, trouble(sweep, names)?)))
        .collect();
    let mut sentences = Vec::new();
    for same_trouble in group_by(&troubles, |(_, trouble)| trouble) {
        let cases = listed(
            &same_trouble
                .iter()
                .map(|(sweep, _)| sweep.case.clone())
                .collect_vec(),
        );
        let Trouble {
            outcome,
            place,
            reason,
        } = &same_trouble[0].1;
        sentences.push(match outcome {
            Outcome::SizeLeftOut if cases == SETUP_CASE => {
                format!("The size {place} was left out, since {reason}.")
            }
            Outcome::SizeLeftOut => {
                format!("On {cases} input, {place} was left out, since {reason}.")
            }
            Outcome::CaseSkipped => format!("Skipped {cases} input, since at {place} {reason}."),
            Outcome::NeverEnds => {
                format!("No claim can be supported, since on {cases} input at {place} {reason}.")
            }
        });
    }
    sentences
}

fn trouble(sweep: &Sweep, names: &[String]) -> Option<Trouble> {
    let outcome = if sweep.is_usable() {
        Outcome::SizeLeftOut
    } else if sweep.never_ends() {
        Outcome::NeverEnds
    } else {
        Outcome::CaseSkipped
    };
    let mut failures = sweep.failures.iter();
    let (sizes, failure) = match outcome {
        Outcome::SizeLeftOut => {
            failures.find(|(_, failure)| failure.kind != FailureKind::TooLong)?
        }
        Outcome::NeverEnds => sweep.first_timeout()?,
        Outcome::CaseSkipped => failures.next()?,
    };
    Some(Trouble {
        outcome,
        place: sizes_text(names, sizes),
        reason: brief(&failure.error),
    })
}

/// An error in one line: what happened and, of any traceback, the line that names the exception.
pub fn brief(error: &Error) -> String {
    let message = error.to_string();
    let (what, traceback) = message.split_once(":\n").unwrap_or((&message, ""));
    let is_exception = |line: &&str| {
        let name = line.split(':').next().unwrap_or_default();
        let endings = ["Error", "Exception", "SystemExit"];
        !name.contains(' ') && endings.iter().any(|ending| name.ends_with(ending))
    };
    match traceback
        .lines()
        .find(is_exception)
        .or(traceback.lines().last())
    {
        Some(exception) if !what.contains("recursed") => format!("{what} ({})", exception.trim()),
        _ => what.to_owned(),
    }
}
