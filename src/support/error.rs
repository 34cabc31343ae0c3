//! The error type, with its message for the user and the exit status that goes with it.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// A result whose error is ready to show to the user. [`Error`] has an example.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The exit status of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    /// A trial failed, results are missing, a checked file is illegal, or I/O failed.
    Failed = 1,
    BadInput = 2,
    ClaimNotSupported = 3,
    Interrupted = 130,
}

/// A message for the user. Any standard error converts to one with `?`.
///
/// ```
/// use ludometer::{Error, Result};
///
/// fn side(text: &str) -> Result<u32> {
///     match text.parse()? {
///         0 => Err(Error::new("a side cannot be 0; give 1 or more")),
///         side => Ok(side),
///     }
/// }
/// assert!(side("0").is_err() && side("x").is_err());
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    pub(crate) cause: Cause,
}

/// The category of an [`Error`], which decides the exit status and how a run reacts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Something that the user gave is wrong.
    Input,
    /// The value of the named parameter is wrong, so a config error can point at it.
    Param(String),
    /// The work itself failed.
    Failure,
    /// A program exceeded its time limit.
    Timeout,
    /// A worker process was lost. A cell that has never succeeded is given up on once the `blame` of
    /// its failures adds up to 100.
    Worker { blame: u64 },
    /// A user's agent failed.
    Agent {
        name: String,
        /// The weight of this failure. An agent that has never succeeded is given up on once its
        /// failures add up to 100.
        blame: u64,
        /// The limit that the agent exceeded, if it timed out.
        limit: Option<TimeLimit>,
    },
}

/// One of the two time limits on an agent's reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct TimeLimit {
    /// Whether the limit is `start_timeout` rather than `timeout`.
    pub is_for_start: bool,
    pub allowed: std::time::Duration,
}

impl Error {
    /// An error in what the user gave. Name the place and the remedy.
    pub fn new(message: impl Display) -> Self {
        Self::because(Cause::Input, message)
    }

    /// The first clause of the message, without details such as a program's standard error.
    pub(crate) fn gist(&self) -> String {
        self.to_string()
            .split([';', '\n'])
            .next()
            .unwrap_or_default()
            .to_owned()
    }

    /// An error in doing the work, as opposed to one in the user's input.
    pub(crate) fn failure(message: impl Display) -> Self {
        Self::because(Cause::Failure, message)
    }

    pub(crate) fn because(cause: Cause, message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            cause,
        }
    }

    /// A function for `map_err` that says which action failed on which file.
    pub(crate) fn io(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::failure(format!("cannot {action} {}: {error}", path.display()))
    }

    /// Puts the place, such as a file name, before the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self {
            message: format!("{place}: {}", self.message),
            ..self
        }
    }

    /// Converts the error for use inside a callback that writes a file.
    pub(crate) fn into_io(self) -> io::Error {
        io::Error::other(self.message)
    }

    pub(crate) fn exit(&self) -> Exit {
        match self.cause {
            Cause::Input | Cause::Param(_) => Exit::BadInput,
            Cause::Failure | Cause::Timeout | Cause::Worker { .. } | Cause::Agent { .. } => {
                Exit::Failed
            }
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::failure(error)
    }
}

/// The index of `name` in `names`. An exact match wins over one in another letter case.
pub(crate) fn position<'a>(
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let exact = names.clone().position(|candidate| candidate == name);
    exact.or_else(|| {
        names
            .into_iter()
            .position(|candidate| candidate.eq_ignore_ascii_case(name.trim()))
    })
}

/// A message that `name` is not a known `what`. It suggests the nearest name, or else lists them
/// all.
pub(crate) fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    let known: Vec<String> = known
        .into_iter()
        .map(|candidate| candidate.as_ref().to_owned())
        .collect();
    let distance =
        |candidate: &String| strsim::osa_distance(&name.to_lowercase(), &candidate.to_lowercase());
    let nearest = known.iter().min_by_key(|candidate| distance(candidate));
    let remedy = match nearest {
        Some(near) if distance(near) <= (near.len() / 3).max(1) => {
            format!("did you mean {near:?}?")
        }
        Some(_) => format!("choose from {}", known.join(", ")),
        None => "there are none here".to_owned(),
    };
    format!("unknown {what} {name:?}; {remedy}")
}

/// Like [`unknown`], but lists the known names even if it suggests one.
pub(crate) fn unknown_among<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    let known: Vec<String> = known
        .into_iter()
        .map(|candidate| candidate.as_ref().to_owned())
        .collect();
    let message = unknown(what, name, &known);
    let is_suggestion = message.ends_with('?');
    if is_suggestion && known.len() > 1 {
        format!("{message} The choices are {}", known.join(", "))
    } else {
        message
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_gets_the_nearest_name_and_anything_else_gets_the_list() {
        let agents = ["greedy", "astar"];
        assert_eq!(
            unknown("agent", "astr", agents),
            r#"unknown agent "astr"; did you mean "astar"?"#
        );
        assert_eq!(
            unknown("agent", "dqn", agents),
            r#"unknown agent "dqn"; choose from greedy, astar"#
        );
    }
}
