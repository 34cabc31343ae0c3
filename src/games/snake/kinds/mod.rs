//! The experiments on Snake.

pub mod scores;
