//! The kind `match`: a user's referee plays whole games among the players that we seat.
//!
//! With two seats it is a match like those of `matches/`. With more, each cell is a *table*: a set of
//! players, who rotate through the seats in each trial.

mod columns;
mod extension;
mod game;
mod kind;
mod records;
mod seating;
mod standings;
mod table_report;

pub use extension::RefereedExtension;
pub use kind::registered;
