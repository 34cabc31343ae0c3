//! The kind that measures any command.

mod kind;
mod placeholders;
mod reported;
mod runner;
mod runtimes;
mod shims;
mod valgrind;
mod valgrind_files;

pub use kind::rss_metric;
pub use placeholders::{INPUT, fill};
pub use runner::{Draw, Program, Sample};
pub use runtimes::managed_runtime;
pub use valgrind::check_valgrind;
