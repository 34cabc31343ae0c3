//! The experiments on checkers, besides the match that every two-sided game has.

mod search;

pub use search::SearchCost;
