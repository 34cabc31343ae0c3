//! Statistics that know nothing of games or files.

pub mod elo;
pub mod growth;
pub mod interval;
pub mod paired;
pub mod ratings;
pub mod ratio;
pub mod select;
pub mod spread;
pub mod sprt;
pub mod tally;
pub mod unpaired;
