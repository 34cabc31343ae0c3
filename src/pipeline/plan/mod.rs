//! From a design to a plan: cells that have passed every check, each with its identity.

mod agents;
mod cells;
pub mod charts;
mod code;
mod command;
mod contest;
mod design;
mod duplicates;
pub mod filter;
mod fingerprint;
mod grid;
mod identity;
mod measured;
mod node;
mod outside;
mod place;
mod prepare_budget;
mod range;
mod requests;
mod resolve;
mod seats;
mod slips;
mod stop;
mod sweep;

pub use cells::stored_cell;
pub use code::{is_of_the_system, is_script};
pub use design::{COMMAND_KEYS, Design, KEYS, MATCH_KEYS};
pub use node::{Entry, Item, Node, select};
pub use place::{Checked, Fault, Place};
pub use prepare_budget::PrepareBudget;
pub use resolve::{OutsideCode, Plan, ROWS_BY_DEFAULT};
pub use seats::seat;
