//! One combination of a config's values, as an experiment reads it.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::agent::AgentSpec;
use super::files::{Files, HashedText};
use crate::model::spec::{FromValue, Value, Values};
use crate::support::child::Command;
use crate::support::error::{Cause, Error, Result};

/// One combination of parameter values, each already checked against its declaration.
///
/// ```
/// fn words(cell: &ludometer::Cell) -> ludometer::Result<Vec<String>> {
///     let text = cell.read_file("dictionary")?;
///     let words: Vec<String> = text.lines().take(cell.get("words")).map(String::from).collect();
///     if words.len() < cell.get("words") {
///         return Err(cell.reject("words", format!("the dictionary has only {}", words.len())));
///     }
///     Ok(words)
/// }
/// ```
pub struct Cell {
    pub(crate) values: Values,
    /// The values of the parameters that are not treatments.
    pub(crate) world: Values,
    /// The cell's agents, each with the name of the parameter that chose it.
    pub(crate) agents: Vec<(String, AgentSpec)>,
    /// The command to measure, for a kind that takes one.
    pub(crate) command: Option<Command>,
    /// The command that prints the measured command's input.
    pub(crate) generator: Option<Command>,
    /// What the kind's extension made for all the cells of this design.
    pub(crate) shared: Option<Arc<dyn Any + Send + Sync>>,
    /// Whether CPU-specific instructions are forbidden. Results must not depend on this.
    pub(crate) portable: bool,
    pub(crate) files: Arc<Files>,
    /// The hash of the file's contents, for each parameter that was read as a file.
    pub(crate) file_hashes: RefCell<HashMap<String, u128>>,
    /// The names of the parameters that were given a value, as opposed to taking their default.
    pub(crate) given: Vec<String>,
    pub(crate) remarks: RefCell<Remarks>,
    /// The config's seed.
    pub(crate) seed: u64,
    /// The number of trials that the config asks for, unless a `[stop]` rule may end them early.
    pub(crate) fixed_trials: Option<u64>,
}

/// What an experiment reports back to the harness while it reads a cell.
#[derive(Default)]
pub struct Remarks {
    /// Warnings for the user.
    pub warnings: Vec<String>,
    /// The parameters passed to [`Cell::settle`], each with the value that really applies.
    pub settled: Vec<(&'static str, Option<Value>)>,
    /// The names given to [`Cell::revise`].
    pub revisions: BTreeSet<&'static str>,
    /// The files given to [`Cell::depend_on_code`].
    pub code: Vec<PathBuf>,
}

impl Cell {
    /// The value of a parameter: `let size: usize = cell.get("size")`.
    ///
    /// # Panics
    /// If the kind does not declare it, or its value does not fit `T`.
    pub fn get<'a, T: FromValue<'a>>(&'a self, param: &str) -> T {
        self.values.get(param)
    }

    /// The text of the file that a parameter names, relative to the config.
    /// Stored results then depend on what the file holds, and not on where it is.
    pub fn read_file(&self, param: &str) -> Result<Arc<str>> {
        let path = self.get::<&str>(param);
        let HashedText { text, hash } = self
            .files
            .read(path)
            .map_err(|error| self.reject(param, error))?;
        self.file_hashes.borrow_mut().insert(param.to_owned(), hash);
        Ok(text)
    }

    /// An error that points at a parameter's value in the config.
    pub fn reject(&self, param: &str, message: impl Display) -> Error {
        Error::because(Cause::Param(param.to_owned()), message)
    }

    /// Whether `param` was given a value, as opposed to taking its default.
    pub(crate) fn is_given(&self, param: &str) -> bool {
        self.given.iter().any(|name| name == param)
    }

    /// Warns the user. Equal warnings from several cells are shown once.
    pub(crate) fn warn(&self, warning: String) {
        self.remarks.borrow_mut().warnings.push(warning);
    }

    pub(crate) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.remarks.borrow_mut().warnings)
    }

    /// Makes the tables show the value that a parameter really has. The cell's identity keeps the
    /// given value.
    pub(crate) fn settle(&self, param: &'static str, value: Option<Value>) {
        self.remarks.borrow_mut().settled.push((param, value));
    }

    /// Says that a change to our code, such as a fix, has changed this cell's results. The name of
    /// the `change` joins the cell's identity, so it must never be reworded. Unlike a kind's
    /// revision, this leaves the stored results of other cells in use.
    pub(crate) fn revise(&self, change: &'static str) {
        self.remarks.borrow_mut().revisions.insert(change);
    }

    /// Makes stored results depend on a source file of the user's, and on the code that it imports.
    pub(crate) fn depend_on_code(&self, file: &Path) {
        self.remarks
            .borrow_mut()
            .code
            .push(self.files.folder.join(file));
    }

    /// What the kind's extension made for all the cells of this design.
    pub(crate) fn shared<T: Send + Sync + 'static>(&self) -> Arc<T> {
        let shared = self
            .shared
            .clone()
            .and_then(|shared| shared.downcast().ok());
        shared.expect("the kind's extension shares a value of this type")
    }

    /// The agent that a [`Param::agent`](crate::Param::agent) names.
    pub(crate) fn agent(&self, param: &str) -> &AgentSpec {
        match self.agents.iter().find(|(name, _)| name == param) {
            Some((_, agent)) => agent,
            None => panic!("{param:?} is not declared as an agent"),
        }
    }
}
