//! Statistics that know nothing of games or files.

pub mod growth;
pub mod tally;
