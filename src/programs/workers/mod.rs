//! Worker processes: a user's Python function or command that stays alive and answers requests.
//!
//! A kind that runs on workers takes three steps:
//!
//! 1. Its extension calls [`Workers::read`], and returns the two results in its `Setup`: the workers
//!    as `shared` (alone, or inside a value of its own), and the `dependencies`.
//! 2. `prepare` makes a [`CellWorker`], and the [`Arguments`] of the cell's requests.
//! 3. `trial` calls [`CellWorker::run`], and reads each reply with [`parse_reply`].
//!
//! Requests are sent in batches, ahead of their trials. If a batch goes wrong in any way, all its
//! replies are dropped and its requests are sent again one at a time, so a fault fails only its own trial.

mod cell_worker;
mod command;
mod config;
mod faults;
mod pool;
mod python;
mod reply;
mod request;

pub use cell_worker::CellWorker;
pub use config::WorkerKeys;
pub use pool::Workers;
pub use reply::{parse_reply, quoted, standard_json};
pub use request::Arguments;
