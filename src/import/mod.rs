//! Imports measurements from other programs' files: a table, a workbook, or a benchmarking tool's export.

mod columns;
#[cfg(feature = "cli")]
mod file;
mod filter;
mod groups;
mod measurements;
mod mixed;
mod named_column;
mod samples;
mod split_tables;
pub mod table;
mod tools;
#[cfg(feature = "cli")]
mod workbook;

pub use columns::ImportSelection;
#[cfg(feature = "cli")]
pub use file::read;
pub use measurements::{Group, ImportedData};
pub use tools::BenchmarkTool;
