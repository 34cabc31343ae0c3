//! Names a user's function, as in `sorts.py:merge_sort`.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::support::error::{Error, Result};

/// The file in which the Python package puts a notebook's functions. Its name means nothing to the
/// user, so tables and charts call those functions by their own names alone.
const UNNAMED_FILE: &str = "__main__.py";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Python,
    Java,
    JavaScript,
}

/// A function in a file. The name is `function` or `Class.method`, and is empty if none was given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub file: PathBuf,
    pub name: String,
    pub language: Language,
}

impl Language {
    fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()?.to_lowercase().as_str() {
            "py" => Some(Self::Python),
            "java" => Some(Self::Java),
            "js" | "mjs" | "cjs" => Some(Self::JavaScript),
            _ => None,
        }
    }
}

impl Target {
    /// Reads `FILE:FUNCTION`, or `FILE` alone. `None` if the file is in none of our languages.
    pub fn parse(text: &str) -> Option<Self> {
        // A Windows path has a colon of its own, and pytest's users write two.
        let (file, name) = match text.rsplit_once(':') {
            Some((file, name)) if !name.contains(['/', '\\']) => (file.trim_end_matches(':'), name),
            _ => (text, ""),
        };
        Some(Self {
            language: Language::of(file.as_ref())?,
            file: file.into(),
            name: name.trim().trim_end_matches("()").to_owned(),
        })
    }

    /// Reads a target that must be valid.
    pub fn read(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| {
            Error::new(format!("{text:?} names no function; write FILE:FUNCTION, for a .py, .java, .js or .mjs file"))
        })
    }

    /// Reads a target as `Display` writes it, for a config whose paths start from `folder`.
    pub fn read_in(text: &str, folder: &Path) -> Result<Self> {
        if Self::parse(text).is_none() && folder.join(UNNAMED_FILE).is_file() {
            return Self::read(&format!("{UNNAMED_FILE}:{text}"));
        }
        Self::read(text)
    }

    /// Reads the name of this function's set-up, which is in the same file unless it names another.
    pub fn setup(&self, text: &str) -> Result<Self> {
        let setup = if text.contains(':') {
            Self::read(text)?
        } else {
            Self {
                name: text.to_owned(),
                ..self.clone()
            }
        };
        if setup.language != self.language {
            return Err(Error::new(format!(
                "the setup function {text} must be in the same language as {self}"
            )));
        }
        Ok(setup)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.file == Path::new(UNNAMED_FILE) && !self.name.is_empty() {
            return write!(f, "{}", self.name);
        }
        write!(f, "{}", self.file.display())?;
        if !self.name.is_empty() {
            write!(f, ":{}", self.name)?;
        }
        Ok(())
    }
}
