//! What an experiment implements, and what the harness hands it.

mod agent;
mod batch;
mod cell;
mod files;
mod replays;
mod trial;

pub use agent::{AgentSource, AgentSpec, RegisteredAgent};
pub use batch::{Batch, Column};
pub use cell::Cell;
pub use files::Files;
pub use replays::ReplayQueue;
pub use trial::{MAX_VALUE, Number, Row, Trial};

use crate::error::{Error, Result};
use crate::spec::{Kind, Theory};

/// One cell of an experiment, ready to run trials.
///
/// Results are reproducible if a trial depends on nothing but its cell and its [`Trial`].
pub trait Experiment: Send + Sync {
    /// Declares the name, parameters, metrics and charts.
    fn kind() -> Kind
    where
        Self: Sized;

    /// Reads and checks one cell's parameters. It is called for every cell of every config
    /// before any trial runs, so it should be quick.
    fn prepare(cell: &Cell) -> Result<Self>
    where
        Self: Sized;

    /// Runs one trial and records its metrics. An error or a panic fails that trial alone.
    fn trial(&self, _trial: &mut Trial) -> Result<()> {
        Err(Error::failure("this experiment does not implement `trial`"))
    }

    /// Exact answers for this cell, if there are any. They are stored, like results.
    fn theory(&self) -> Theory {
        Theory::default()
    }

    /// Whether a declared metric exists in this cell, as a third seat's wins do not in a game of two.
    fn has_metric(&self, _name: &str) -> bool {
        true
    }

    /// Whether this cell runs through [`batch`](Self::batch), and never through `trial`.
    #[doc(hidden)]
    fn is_batch(&self) -> bool {
        false
    }

    /// Runs a whole block of trials at once.
    #[doc(hidden)]
    fn batch(&self, _batch: &mut Batch) {}
}
