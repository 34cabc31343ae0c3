//! The experiments on Hex, besides the match that every two-sided game has.

pub mod random;
pub mod scaling;
