//! A harness for experiments on game algorithms.
// Until the runner and the games land, much here has no caller.
#![allow(dead_code, unused_imports, unused_macros)]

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
mod report;
mod run;
mod stats;
mod store;
mod study;
mod table;

pub use cli::main;
pub use error::{Error, Result};
pub use experiment::{Cell, Experiment, Number, Registry, Trial};
pub use measure::CountingAllocator;
pub use random::Stream;
pub use study::{Chart, FromValue, Kind, Metric, Param, Theory};

impl Registry {
    /// The kinds, games and commands that `ludometer` itself has.
    pub fn builtin() -> Self {
        games::register(Self::empty()).with::<program::Program>()
    }
}
