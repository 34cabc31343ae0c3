//! A user's program as a child process: lines, deadlines, resource use and clean-up.

mod command;
mod once;
mod pool;
#[cfg(unix)]
mod process;
#[cfg(not(unix))]
#[path = "unsupported.rs"]
mod process;
#[cfg(unix)]
pub mod supervisor;
#[cfg(unix)]
mod sys;

pub use command::{Command, MAX_LINE_BYTES};
pub use once::run_to_end;
pub use pool::{Lease, Pool};
