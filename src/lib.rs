//! A harness for experiments on game algorithms.
//!
//! `docs/extending.md` has whole examples.
//!
//! - **Add to the command line.** Put an [`Experiment`], a [`Game`] or an [`Agent`] in a
//!   [`Registry`], and call [`main`]. Your program then has every command of `ludometer`, with
//!   sweeps, resuming, claims and reports for what you added.
//! - **Test a game** with [`check_game`].
//! - **Call the pipeline** yourself. Each step stands alone, and only the last prints:
//!   a [`Design`] or a config gives a [`Plan`], [`execute`] stores its trials in a folder,
//!   [`Results`] reads that, [`Analysis`] draws conclusions, and [`present`] writes the report.
#![warn(missing_docs)]

mod analysis;
mod arena;
mod child;
mod cli;
mod config;
mod conformance;
mod console;
mod digits;
mod error;
mod experiment;
/// Open for this crate's benchmarks and trainer alone, and no part of the stable interface.
#[doc(hidden)]
pub mod games;
mod gather;
mod guard;
mod import;
mod input;
mod interrupt;
mod measure;
mod output_file;
mod plan;
mod privacy;
mod program;
mod random;
mod recall;
mod registry;
mod render;
mod report;
mod results;
mod run;
mod scene;
mod sizing;
mod spec;
mod stamp;
mod stats;
mod store;
mod table;
mod threads;
mod warnings;
mod whole;
mod wording;

pub use analysis::{Analysis, ClaimVerdict, Comparison};
pub use arena::{Agent, AgentKind, Game, GameState, Outcome, Side};
pub use child::supervise_children;
pub use cli::main;
pub use conformance::check_game;
pub use error::{Error, Result};
pub use experiment::{Cell, Experiment, Number, Trial};
pub use measure::CountingAllocator;
pub use plan::{Design, Plan};
pub use random::Stream;
pub use registry::Registry;
pub use report::present;
pub use results::{CellResults, Results, Summary};
pub use run::{Execution, RunOptions, execute};
pub use scene::{Picture, Shape};
pub use spec::{Chart, FromValue, Kind, Metric, Param, Theory, Value, Values};
pub use stats::growth::Verdict;
pub use warnings::on_warning;

/// English checkers, for agents of your own.
pub mod checkers {
    #[doc(inline)]
    pub use crate::games::checkers::{Checkers, Colour, Move, Piece};
}

/// Hex, for agents of your own.
pub mod hex {
    #[doc(inline)]
    pub use crate::games::hex::{Colour, Hex, Hexagon, Move};
}

/// Snake, for agents of your own.
pub mod snake {
    #[doc(inline)]
    pub use crate::games::snake::{Board, Direction};
}

impl Registry {
    /// The kinds, games and commands that `ludometer` itself has.
    pub fn builtin() -> Self {
        let mut registry = games::register(Self::empty()).with::<program::Program>();
        for entry in &mut registry.entries {
            entry.is_builtin = true;
        }
        registry
    }
}
