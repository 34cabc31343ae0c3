//! Statistical methods: summaries, intervals, tests, ratings and growth rates. They know nothing of
//! games or files.

pub mod elo;
pub mod growth;
pub mod interval;
pub mod paired;
pub mod ratings;
pub mod ratio;
pub mod replicates;
pub mod select;
pub mod shares;
pub mod skew;
#[cfg(test)]
mod small_samples;
pub mod spread;
pub mod sprt;
pub mod table_sample;
pub mod tally;
pub mod unpaired;

/// The dot product of two vectors.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
