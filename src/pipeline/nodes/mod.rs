//! The values in a config, each with the place where the user wrote it.

mod node;
mod place;
mod range;
pub mod sweep;

pub use node::{Entry, Node, NodeContent, pick, select};
pub use place::{Checked, Fault, Place};
