//! A harness for experiments on game algorithms.
//!
//! To add an experiment of your own, implement [`Experiment`], add it to a [`Registry`] and call
//! [`main`]. Your program then has every command of `ludometer`, with sweeps, resuming, claims
//! and reports for your kind. `docs/extending.md` has a whole example.
#![warn(missing_docs)]

mod arena;
mod child;
mod cli;
mod config;
mod console;
mod error;
mod experiment;
/// Open for this crate's benchmarks alone, and no part of the stable interface.
#[doc(hidden)]
pub mod games;
mod input;
mod interrupt;
mod measure;
mod program;
mod random;
mod registry;
mod report;
mod run;
mod scene;
mod spec;
mod stats;
mod store;
mod table;

pub use arena::{Agent, AgentKind, Game, GameState, Outcome, Side};
pub use cli::main;
pub use error::{Error, Result};
pub use experiment::{Cell, Experiment, Number, Trial};
pub use measure::CountingAllocator;
pub use random::Stream;
pub use registry::Registry;
pub use scene::{Picture, Shape};
pub use spec::{Chart, FromValue, Kind, Metric, Param, Theory, Values};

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
        games::register(Self::empty()).with::<program::Program>()
    }
}
