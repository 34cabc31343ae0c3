//! The experiments on snakes and ladders.

pub mod bfs;
pub mod race;
