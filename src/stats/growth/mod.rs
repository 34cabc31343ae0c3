//! Growth analysis: which curves some measurements could follow, and whether a claim holds.
//!
//! [`Finding::of`] runs these steps, which `docs/methods/claims.md` describes with their accuracy:
//!
//! 1. `lines` reduces the measurements to series in one size.
//! 2. `shape` sets aside warm-up, and series that show no curve.
//! 3. `ranking` fits the claimed curve and its rivals, and keeps the plausible ones. It uses
//!    `count_fit` if some curve follows the data closely, and `timing_fit` otherwise.
//! 4. `verdict` supports a claim that is true of every plausible curve. It refutes a claim only if
//!    `drift` finds that the data divided by the claimed curve keeps moving the wrong way.

mod analysis;
mod claim;
mod class;
mod count_fit;
mod drift;
mod exponential;
mod finding;
mod fit;
mod formula;
mod formula_text;
mod least_squares;
mod lines;
mod parse;
mod parts;
mod prediction;
mod ranking;
mod rising_rate;
mod series;
mod shape;
mod stepped;
#[cfg(test)]
mod tests;
mod timing_fit;
mod trend;
mod two_sizes;
mod verdict;
mod wording;
mod worst_case;

pub use analysis::Growth;
pub use claim::Claim;
pub use finding::Finding;
pub use formula_text::{typeset, typeset_in_prose};
pub use lines::Line;
pub use prediction::{NoPrediction, Prediction};
pub use series::{GrowthSeries, Measurement, Noise, SeriesPoint, Size, Stat};
pub use trend::{BEND, MIN_SIZES, MIN_SPAN, bend};
pub use verdict::Verdict;
pub use worst_case::worst_case;
