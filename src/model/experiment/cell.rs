//! One combination of a config's values, as an experiment reads it.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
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
    /// By the name of the parameter that chose each.
    pub(crate) agents: Vec<(String, AgentSpec)>,
    /// What a kind that runs a command is to run.
    pub(crate) command: Option<Command>,
    /// What prints the input of that command.
    pub(crate) generator: Option<Command>,
    /// No CPU-specific instructions may be used. Results must not depend on it.
    pub(crate) portable: bool,
    pub(crate) files: Arc<Files>,
    /// For each parameter that was read as a file, the hash of what it held.
    pub(crate) read: RefCell<HashMap<String, u128>>,
    /// The parameters that it was handed a value for.
    pub(crate) given: Vec<String>,
    pub(crate) remarks: RefCell<Remarks>,
    /// The config's seed.
    pub(crate) seed: u64,
    /// The number of trials that the config asks for, unless a `[stop]` rule may end them early.
    pub(crate) fixed_trials: Option<u64>,
}

/// What an experiment found in reading a cell.
#[derive(Default)]
pub struct Remarks {
    /// Warnings for the user.
    pub warnings: Vec<String>,
    /// Parameters, each with the value that holds, whatever was given.
    pub settled: Vec<(&'static str, Option<Value>)>,
    /// The names given to [`Cell::revise`].
    pub revisions: BTreeSet<&'static str>,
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
        self.read.borrow_mut().insert(param.to_owned(), hash);
        Ok(text)
    }

    /// An error that points at a parameter's value in the config.
    pub fn reject(&self, param: &str, message: impl Display) -> Error {
        Error::because(Cause::Param(param.to_owned()), message)
    }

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

    /// Has the tables show the value that a parameter really has. The cell's identity keeps the given one.
    pub(crate) fn settle(&self, param: &'static str, value: Option<Value>) {
        self.remarks.borrow_mut().settled.push((param, value));
    }

    /// Says that a change to our code, such as a fix, has changed this cell's results. The name of
    /// the `change` joins the cell's identity, so it must never be reworded. Unlike a kind's
    /// revision, this leaves the stored results of other cells in use.
    pub(crate) fn revise(&self, change: &'static str) {
        self.remarks.borrow_mut().revisions.insert(change);
    }

    /// The agent that a [`Param::agent`](crate::Param::agent) names.
    pub(crate) fn agent(&self, param: &str) -> &AgentSpec {
        let chosen = self.agents.iter().find(|(name, _)| name == param);
        &chosen
            .unwrap_or_else(|| panic!("{param:?} is not declared as an agent"))
            .1
    }
}
