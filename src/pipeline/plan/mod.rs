//! Turning a design into a plan: a list of checked cells, each with its identity.

mod agents;
mod cells;
pub mod charts;
mod code;
mod command;
mod design;
mod duplicates;
pub mod filter;
mod grid;
mod identity;
mod inputs;
mod kind_commands;
mod lineup;
mod outside;
mod outside_code;
pub mod pairings;
mod placeholders;
mod prepare_budget;
mod replicates;
mod requests;
mod reserved_names;
mod resolve;
mod resolved_cells;
mod seats;
mod stop;
mod warnings;

pub use cells::stored_cell;
pub use code::{is_of_the_system, is_script};
pub use command::{UserCommand, seconds};
pub use design::{Design, KEYS};
pub use outside_code::OutsideCode;
pub use placeholders::{INPUT, fill};
pub use prepare_budget::PrepareBudget;
pub use resolve::{Plan, ROWS_BY_DEFAULT};
pub use seats::seat;
