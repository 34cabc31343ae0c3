//! Chooses the arguments and the sizes at which `growth` measures a function.
//!
//! [`prober`] makes single calls, and [`pilot`] uses a few to choose the arguments. [`sweep`] takes one
//! case to larger and larger sizes, along the [`ray`]s that the arguments need. [`function_search`]
//! does so for every case, and goes further while an answer is in doubt. [`run_folder`] stores the
//! calls as an ordinary run.
//!
//! Every choice rests on counts, so a Python function gets the same sizes however busy the machine is.

mod function_search;
mod notes;
mod pilot;
mod prober;
mod ray;
mod request;
mod run_folder;
mod sweep;

pub use function_search::{MeasuredFunction, measure};
pub use notes::brief;
pub use request::FunctionRequest;
pub use run_folder::save;
