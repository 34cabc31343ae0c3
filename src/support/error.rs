//! What went wrong, in words for the user, and the exit status that goes with it.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// A result whose error is ready to show to the user. [`Error`] has an example.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How a command ended.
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Input,
    /// Bad input that a config error can point at: the value of this parameter.
    Param(String),
    Failure,
    /// A program passed its time limit.
    Timeout,
    /// A failure of a user's agent. The blame is in hundredths of what it takes to be given up on.
    Agent {
        name: String,
        blame: u64,
        /// Set where it timed out.
        limit: Option<TimeLimit>,
    },
}

/// One of an agent's two limits on a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct TimeLimit {
    /// It is `start_timeout`, and not `timeout`.
    pub is_for_start: bool,
    pub allowed: std::time::Duration,
}

impl Error {
    /// An error in what the user gave. Name the place and the remedy.
    pub fn new(message: impl Display) -> Self {
        Self::because(Cause::Input, message)
    }

    /// The message up to its details, such as a program's last words.
    pub(crate) fn gist(&self) -> String {
        self.to_string()
            .split([';', '\n'])
            .next()
            .unwrap_or_default()
            .to_owned()
    }

    pub(crate) fn failure(message: impl Display) -> Self {
        Self::because(Cause::Failure, message)
    }

    pub(crate) fn because(cause: Cause, message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            cause,
        }
    }

    /// For `map_err`: says what could not be done to which file.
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

    /// For an error in reading results that comes up while a file is being written.
    pub(crate) fn into_io(self) -> io::Error {
        io::Error::other(self.message)
    }

    pub(crate) fn exit(&self) -> Exit {
        match self.cause {
            Cause::Input | Cause::Param(_) => Exit::BadInput,
            Cause::Failure | Cause::Timeout | Cause::Agent { .. } => Exit::Failed,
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

/// Where `name` is among `names`: as it is spelled, or else in another letter case.
pub(crate) fn position<'a>(
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let exact = names.clone().position(|each| each == name);
    exact.or_else(|| {
        names
            .into_iter()
            .position(|each| each.eq_ignore_ascii_case(name.trim()))
    })
}

/// Says that `name` is no known `what`, and offers the nearest name or else all of them.
pub(crate) fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    let known: Vec<String> = known
        .into_iter()
        .map(|each| each.as_ref().to_owned())
        .collect();
    let distance = |each: &String| strsim::osa_distance(&name.to_lowercase(), &each.to_lowercase());
    let nearest = known.iter().min_by_key(|each| distance(each));
    let remedy = match nearest {
        Some(near) if distance(near) <= (near.len() / 3).max(1) => {
            format!("did you mean {near:?}?")
        }
        Some(_) => format!("choose from {}", known.join(", ")),
        None => "there are none here".to_owned(),
    };
    format!("unknown {what} {name:?}; {remedy}")
}

/// As [`unknown`], and lists the names even where one is near.
pub(crate) fn unknown_among<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    let known: Vec<String> = known
        .into_iter()
        .map(|each| each.as_ref().to_owned())
        .collect();
    match unknown(what, name, &known) {
        near if near.ends_with('?') && known.len() > 1 => {
            format!("{near} There are {}", known.join(", "))
        }
        all => all,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_gets_the_nearest_name_and_a_stranger_gets_the_list() {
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
