//! A harness for experiments on algorithms and games.
//!
//! `docs/guides/library.md` has whole examples.
//!
//! - **Add to the command line.** Put an [`Experiment`], a [`Game`] or an [`Agent`] in a
//!   [`Registry`], and call [`main`]. Your program then has every command of `ludometer`, with
//!   sweeps, resuming, claims and reports for what you added.
//! - **Test a game** with [`check_game`].
//! - **Call the pipeline** yourself. Each step stands alone, and only the last prints:
//!   a [`Design`] or a config gives a [`Plan`], [`execute`] stores its trials in a folder,
//!   [`Results`] reads that, [`Analysis`] draws conclusions, and [`present`] writes the report.
//!
//! Two Cargo features are on by default. `report` provides [`present`], and `cli` provides [`main`].
//! A program that only runs trials and reads their results builds faster without them.
#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "cli"),
    allow(
        dead_code,
        unused_imports,
        unused_macros,
        reason = "only the report and the commands use some items"
    )
)]

#[cfg(feature = "cli")]
mod cli;
/// Open for this crate's benchmarks and trainer alone, and no part of the stable interface.
#[doc(hidden)]
pub mod games;
mod import;
mod matches;
mod model;
mod pipeline;
mod programs;
#[cfg(feature = "report")]
mod report;
mod stats;
mod support;

#[cfg(feature = "cli")]
pub use cli::main;
pub use matches::conformance::check_game;
pub use matches::{Agent, AgentKind, Game, GameState, Outcome, Side};
pub use model::experiment::{Cell, Experiment, Number, Trial};
pub use model::scene::{Picture, Shape};
pub use model::spec::{Chart, FromValue, Kind, Metric, Param, Theory, Value, Values};
pub use pipeline::analysis::{Analysis, ClaimVerdict, Comparison};
pub use pipeline::plan::{Design, Plan};
pub use pipeline::registry::Registry;
pub use pipeline::results::{CellResults, Results, Summary};
pub use pipeline::run::{Execution, RunOptions, execute};
#[cfg(feature = "report")]
pub use report::present;
pub use stats::growth::Verdict;
pub use support::child::supervise_children;
pub use support::error::{Error, Result};
pub use support::measure::CountingAllocator;
pub use support::random::Stream;
pub use support::warnings::on_warning;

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
        let mut registry = games::register(Self::empty())
            .with::<programs::ProgramExperiment>()
            .with::<programs::functions::FunctionExperiment>()
            .with_extension(&programs::functions::FunctionExtension)
            .with::<programs::simulation::SimulationExperiment>()
            .with_extension(&programs::simulation::SimulationExtension)
            .with_kind(programs::refereed::registered())
            .with_extension(&programs::refereed::RefereedExtension)
            .with_extension(&matches::MatchExtension)
            .with_extension(&programs::ProgramExtension);
        for entry in &mut registry.entries {
            entry.is_builtin = true;
        }
        registry
    }
}

impl<'a> Analysis<'a> {
    /// Compares the cells, and judges the claims and checks. It writes nothing.
    pub fn of(results: &'a Results) -> Result<Self> {
        Self::new(results, Registry::builtin().extension_of(&results.study))
    }
}
