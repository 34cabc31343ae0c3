//! The columns of a run's tables, and the writers of [the table model](crate::model::table).
//!
//! `summary` and `comparisons` define their columns for every output. `run_files` lists the CSV
//! files of a run folder. `means`, `pivot` and `subjects` make the tables of the `table` command.
//! `csv`, `html`, `json`, `latex`, `markdown` and `text` are the writers, and the page has one of
//! its own.

pub mod comparisons;
mod csv;
mod html;
pub mod json;
mod latex;
mod latex_text;
mod markdown;
pub mod means;
mod padding;
pub mod pivot;
pub mod run_files;
pub mod subjects;
pub mod summary;
pub mod sweep;
mod text;
mod trials;
