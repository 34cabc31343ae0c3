//! The kind that measures any command.

mod input_file;
mod kind;
mod placeholders;
mod reported;
mod runner;
mod runtimes;
mod shims;
pub mod size_search;
mod valgrind;

pub use kind::{cpu_metric, rss_metric};
pub use placeholders::{INPUT, fill};
pub use runner::{Draw, Program, Sample};
pub use runtimes::managed_runtime;
pub use valgrind::check_valgrind;
