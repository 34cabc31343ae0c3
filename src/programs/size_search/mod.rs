//! Chooses the sizes at which `growth` measures a program, within a budget of time.
//!
//! [`upper_size`] finds a size at which the program's work takes a given time, and [`spacing`] spreads
//! sizes below it. [`counting`] counts those under Valgrind, and adds more while that sharpens the
//! verdicts. Where counting is not possible, [`timing`] times them in rounds. A number that the program
//! prints needs only the plain runs of [`printed`]. [`run_folder`] stores the measurements as an ordinary run.

pub mod advice;
mod config_text;
mod counting;
mod extrapolate;
mod method;
mod prediction;
mod printed;
mod request;
mod run_folder;
mod search;
mod spacing;
mod sweep;
mod timing;
mod upper_size;

pub use method::{SearchOutcome, measure};
pub use prediction::predict;
pub use request::{GrowthRequest, Resource};
pub use run_folder::save;
pub use search::SizeSearch;
