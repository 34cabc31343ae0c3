//! Choosing the sizes at which to measure a program, within a budget of time.
//!
//! `scout` finds how large a size the program can take in a moment, and `ladder` spaces sizes below
//! that. `counting` climbs them under Valgrind for as long as it sharpens the verdicts. Where it
//! cannot, `timing` goes over them again and again. `record` leaves it all as an ordinary run.

mod counting;
mod ladder;
mod question;
mod record;
mod scout;
mod search;
mod survey;
mod timing;

pub use question::{Aspect, Question};
pub use record::{probe_plan, record};
pub use search::{Answer, search};
pub use survey::Survey;
