//! Where a user wrote something, and what is wrong with it.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::support::error::Error;

#[derive(Clone, Debug)]
pub enum Place {
    /// Bytes of the config.
    Span(Range<usize>),
    /// An argument of the command.
    Flag(String),
    /// A call on a [`Design`](crate::Design).
    Code,
}

#[derive(Debug)]
pub struct Fault {
    place: Place,
    message: String,
}

pub type Checked<T> = Result<T, Fault>;

impl Place {
    pub const START: Self = Self::Span(0..0);

    pub fn fault(&self, message: impl Display) -> Fault {
        Fault {
            place: self.clone(),
            message: message.to_string(),
        }
    }
}

impl Fault {
    /// Names the key that a wrong value was given for.
    pub fn about(self, key: &str) -> Self {
        match self.message.strip_prefix("expected ") {
            Some(rest) => Self {
                message: format!("`{key}` takes {rest}"),
                ..self
            },
            None => self,
        }
    }

    /// For values that come from no file.
    pub fn into_error(self) -> Error {
        match self.place {
            Place::Flag(flag) => Error::new(self.message).at(flag),
            Place::Span(_) | Place::Code => Error::new(self.message),
        }
    }

    /// `file:line:column: message`, above the line itself.
    pub fn locate(self, path: &Path, text: &str) -> Error {
        let Place::Span(span) = &self.place else {
            return self.into_error().at(path.display());
        };
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let line = before.matches('\n').count() + 1;
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let column = lead.chars().count() + 1;
        let mut shown = format!("{}:{line}:{column}: {}", path.display(), self.message);
        if span.end > 0 {
            let rest = after.lines().next().unwrap_or_default();
            let marked = lead.len()..lead.len() + rest.floor_char_boundary(span.len());
            let snippet = Snippet::source(format!("{lead}{rest}"))
                .line_start(line)
                .annotation(AnnotationKind::Primary.span(marked));
            let report = [Group::with_level(Level::ERROR).element(snippet)];
            shown += &format!("\n{}", Renderer::plain().render(&report));
        }
        Error::new(shown)
    }
}
