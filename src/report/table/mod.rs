//! The columns of a run's tables, and the writers of [the table model](crate::model::table).
//!
//! `summary` and `comparisons` define their columns for every output. `run_files` lists the CSV
//! files of a run folder. `csv`, `json`, `markup` and `text` are the writers, and the page has one
//! more for HTML.

pub mod comparisons;
mod csv;
pub mod json;
mod markup;
pub mod means;
pub mod run_files;
pub mod summary;
mod text;
mod trials;
