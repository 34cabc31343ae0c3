//! Growth analysis: which curves some measurements could follow, and what that makes of a claim.
//!
//! [`Finding::of`] does it all. `lines` reduces the measurements to series in one size. In a
//! `contest`, the claimed curve and its rivals are each fitted above a base: `close`ly for counts,
//! and `rough`ly for timings. The `verdict` is one that holds whichever surviving curve is the true
//! one. `docs/claims.md` describes the method and its accuracy.

mod analysis;
mod claim;
mod class;
mod close;
mod contest;
mod drift;
mod finding;
mod formula;
mod least_squares;
mod lines;
mod parse;
mod rough;
mod series;
#[cfg(test)]
mod tests;
mod trend;
mod verdict;
mod wording;

pub use analysis::Growth;
pub use claim::Claim;
pub use finding::Finding;
pub use lines::Line;
pub use series::{Measurement, Noise, Point, Series, Size, Stat};
pub use trend::{BEND, FEWEST_SIZES, LEAST_SPAN, bend};
pub use verdict::Verdict;
