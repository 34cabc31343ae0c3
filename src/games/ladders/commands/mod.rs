//! The verbs of `ludometer ladders`.

pub mod solve;
