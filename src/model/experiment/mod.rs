//! What an experiment implements, and what the harness hands it.

mod agent;
mod batch;
mod cell;
mod files;
mod play;
mod replays;
mod trial;

pub use agent::{AgentSource, AgentSpec, Protocol, RegisteredAgent, RegisteredProtocol, Roster};
pub use batch::{Batch, BatchOutput, MetricColumn};
pub use cell::Cell;
pub use files::{Files, WatchedFile};
pub use play::{PlaySetup, Playable, Seat};
pub use replays::{OfferedReplay, ReplayQueue};
pub use trial::{
    INPUT_HASH, MAX_VALUE, Number, PLAY_HASH, POSITION_MARK, Trial, TrialValues, YES_NO_MARK,
};

use crate::model::spec::{Kind, Theory};
use crate::support::error::{Error, Result};

/// What the harness must know about how a cell runs. Only built-in kinds differ from the default.
#[derive(Clone, Copy, Default)]
pub struct CellProperties {
    /// Whether the cell runs through [`Experiment::batch`], and never through `trial`.
    pub is_batch: bool,
    /// The number of trials after which the cell comes back to its first start, if it does.
    pub cycle: Option<u64>,
    /// Whether the cell's games must all be kept, since they might not be played the same way
    /// again.
    pub is_unrepeatable: bool,
}

/// What a plan needs to know about a cell that has passed its checks.
#[derive(Default)]
pub struct Outline {
    /// The declared metrics that the cell does not have.
    pub lacks: Vec<String>,
    pub properties: CellProperties,
}

/// One cell of an experiment, ready to run trials.
///
/// Results are reproducible if a trial depends on nothing but its cell and its [`Trial`].
///
/// ```
/// use ludometer::{Cell, Experiment, Kind, Metric, Param, Registry, Result, Theory, Trial};
///
/// struct Die {
///     faces: usize,
/// }
///
/// impl Experiment for Die {
///     fn kind() -> Kind {
///         Kind::new("die", "One roll")
///             .param(Param::int("faces", 6, 1..=100))
///             .metric(Metric::number("face", "The roll", "pips"))
///     }
///
///     fn prepare(cell: &Cell) -> Result<Self> {
///         Ok(Self { faces: cell.get("faces") })
///     }
///
///     fn trial(&self, trial: &mut Trial) -> Result<()> {
///         trial.record("face", 1 + trial.world().below(self.faces));
///         Ok(())
///     }
///
///     fn theory(&self) -> Theory {
///         Theory::default().mean("face", (self.faces + 1) as f64 / 2.0)
///     }
/// }
///
/// let registry = Registry::builtin().with::<Die>();
/// ```
pub trait Experiment: Send + Sync {
    /// Declares the name, parameters, metrics and charts.
    fn kind() -> Kind
    where
        Self: Sized;

    /// Reads and checks one cell's parameters. It is called for every cell of every config
    /// before any trial runs. A cell may be dropped after that to save memory, and prepared again
    /// when it is needed.
    fn prepare(cell: &Cell) -> Result<Self>
    where
        Self: Sized;

    /// Runs one trial and records its metrics. An error or a panic fails that trial alone.
    fn trial(&self, _trial: &mut Trial) -> Result<()> {
        Err(Error::failure("this experiment does not implement `trial`"))
    }

    /// Exact answers for this cell, if there are any. Each run asks for them afresh.
    fn theory(&self) -> Theory {
        Theory::default()
    }

    /// Whether a declared metric exists in this cell, as a third seat's wins do not in a game of two.
    fn has_metric(&self, _name: &str) -> bool {
        true
    }

    /// How the cell runs.
    #[doc(hidden)]
    fn properties(&self) -> CellProperties {
        CellProperties::default()
    }

    /// Runs a whole block of trials at once.
    #[doc(hidden)]
    fn batch(&self, _batch: &mut Batch) {}
}
