//! How a kind adds its own config keys, warnings, caveats and parts of the report.
//!
//! A kind that needs more than [`Experiment`](crate::Experiment) offers names an [`Extension`] in its
//! declaration. A run folder stores that name and the extension's settings, so its report can be
//! made again by a program that does not have the kind itself.

mod contribution;
mod setup;

use std::panic::RefUnwindSafe;

use crate::model::spec::{Metric, Study};
use crate::pipeline::caveat::{Caveat, Conclusion};
use crate::pipeline::nodes::{Checked, Node};
use crate::pipeline::results::Results;
use crate::stats::growth::Measurement;
use crate::support::error::Result;
pub use contribution::{
    Contribution, GrowthComparison, JudgedSeries, Leaderboard, Listing, ListingRow, Ranking,
    RankingEntry, VerdictColumn,
};
pub use setup::{AgentOutline, Commands, ConfigView, Dependencies, Setup};

/// The hooks of a family of kinds, in the order in which the pipeline calls them. Each does nothing
/// by default.
pub trait Extension: Sync + RefUnwindSafe {
    /// The name that kinds and run folders know the extension by.
    fn name(&self) -> &'static str;

    /// Each of the kind's own top-level keys with its meaning, for `ludometer list`.
    fn key_descriptions(&self) -> &'static [[&'static str; 2]] {
        &[]
    }

    /// The agents that a config names in its `keys` and `grids`, if the kind takes any name for an
    /// agent, with any settings. `None` means that each agent must have code of its own.
    fn free_agent_names(&self, _keys: &Node, _grids: &[Node]) -> Option<Vec<String>> {
        None
    }

    /// Reads the kind's own top-level keys, before any cell is made.
    fn read_config(&self, _config: ConfigView) -> Checked<Setup> {
        Ok(Setup::default())
    }

    /// Adjusts the study once its cells are known. Returns warnings about likely mistakes in the config.
    fn finish_study(&self, _study: &mut Study, _agents: &[AgentOutline]) -> Vec<String> {
        Vec::new()
    }

    /// Allows for known artefacts of a metric before a growth curve is fitted to its measurements.
    fn adjust_measurements(&self, _metric: &Metric, _measurements: &mut [Measurement]) {}

    /// The words for a cell whose trials repeat after the first `distinct` of them.
    fn describe_repeats(&self, _distinct: u64) -> RepeatWording {
        RepeatWording {
            noun: "position",
            remedy: "The file's positions are used more than once; add more positions to it.",
        }
    }

    /// The caveats that bear on one `conclusion` or, with `None`, those that a reader of the run must know.
    fn caveats(&self, _results: &Results, _conclusion: Option<Conclusion>) -> Vec<Caveat> {
        Vec::new()
    }

    /// The extension's own analysis, as parts of the report.
    fn contribute(&self, _results: &Results) -> Result<Contribution> {
        Ok(Contribution::default())
    }
}

/// The kind's own words in a warning that trials repeat.
pub struct RepeatWording {
    /// What tells one trial from another.
    pub noun: &'static str,
    /// A sentence that says how to get more variety.
    pub remedy: &'static str,
}

/// The extension of a kind that names none.
pub struct NoExtension;

impl Extension for NoExtension {
    fn name(&self) -> &'static str {
        ""
    }
}
