//! The three kinds of Hex experiment.

pub mod matches;
pub mod random;
pub mod scaling;

mod random_games;
