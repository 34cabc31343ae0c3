//! Growth analysis: which complexity classes a series could belong to, and what that makes of a claim.
//!
//! A [`Series`] holds a mean and its error for each size. [`analyse`] fits every [`Class`] to it and
//! keeps all those that the data cannot rule out. [`Claim::judge`] then gives a verdict that holds
//! whichever of them is the true one. `docs/claims.md` describes the method and its accuracy.

mod analysis;
mod claim;
mod class;
mod least_squares;
mod model;
mod ranking;
mod series;
#[cfg(test)]
mod tests;
mod trend;
mod verdict;
mod wording;

pub use analysis::{Growth, analyse};
pub use claim::Claim;
pub use class::Class;
pub use series::{Noise, Point, Series};
pub use trend::{BEND, bend};
pub use verdict::{Judgement, Verdict};
