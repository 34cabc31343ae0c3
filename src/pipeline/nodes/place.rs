//! Places in a config or on the command line, and errors that point at them.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::support::error::Error;

/// Where the user wrote a value.
#[derive(Clone, Debug)]
pub enum Place {
    /// A range of bytes in the config's text.
    Span(Range<usize>),
    /// A command-line option with its value, such as `--set size=8`.
    Flag(String),
    /// A call on a [`Design`](crate::Design).
    Code,
}

/// A mistake in a config, with its place. [`Fault::locate`] turns it into a message.
#[derive(Debug)]
pub struct Fault {
    place: Place,
    message: String,
}

/// The result of checking a part of a config.
pub type Checked<T> = Result<T, Fault>;

impl Place {
    /// The start of the config, for a mistake that is in no one value.
    pub const START: Self = Self::Span(0..0);

    /// An error at this place.
    pub fn fault(&self, message: impl Display) -> Fault {
        Fault {
            place: self.clone(),
            message: message.to_string(),
        }
    }
}

impl Fault {
    /// Rewords "expected …" as "`key` takes …". Other messages are left as they are.
    pub fn about(self, key: &str) -> Self {
        match self.message.strip_prefix("expected ") {
            Some(expectation) => Self {
                message: format!("`{key}` takes {expectation}"),
                ..self
            },
            None => self,
        }
    }

    /// Converts to an error with no line number, for a design that was not read from a file.
    pub fn into_error(self) -> Error {
        match self.place {
            Place::Flag(flag) => Error::new(self.message).at(flag),
            Place::Span(_) | Place::Code => Error::new(self.message),
        }
    }

    /// Converts to an error of the form `file:line:column: message`, followed by the line itself
    /// with the place underlined.
    pub fn locate(self, path: &Path, text: &str) -> Error {
        let Place::Span(span) = &self.place else {
            return self.into_error().at(path.display());
        };
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let line = before.matches('\n').count() + 1;
        let line_before = before.rsplit('\n').next().unwrap_or_default();
        let column = line_before.chars().count() + 1;
        let mut message = format!("{}:{line}:{column}: {}", path.display(), self.message);
        if span.end > 0 {
            let rest_of_line = after.lines().next().unwrap_or_default();
            let marked =
                line_before.len()..line_before.len() + rest_of_line.floor_char_boundary(span.len());
            let snippet = Snippet::source(format!("{line_before}{rest_of_line}"))
                .line_start(line)
                .annotation(AnnotationKind::Primary.span(marked));
            let report = [Group::with_level(Level::ERROR).element(snippet)];
            message += &format!("\n{}", Renderer::plain().render(&report));
        }
        Error::new(message)
    }
}
