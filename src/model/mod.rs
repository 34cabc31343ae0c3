//! The data model: what a kind declares, a study with its cells resolved, the `Experiment` trait,
//! and the scenes that show a game.

pub mod experiment;
pub mod scene;
pub mod session;
pub mod spec;
pub mod table;
pub mod wording;
