//! General tools that know nothing about experiments: errors, printing, files, threads, random
//! streams, child processes and clocks.

pub mod atomic_write;
pub mod child;
pub mod console;
pub mod digits;
pub mod error;
pub mod events;
pub mod file_stamp;
pub mod font;
pub mod group_by;
pub mod input;
pub mod interrupt;
pub mod measure;
pub mod panics;
pub mod pattern;
pub mod privacy;
pub mod random;
pub mod threads;
pub mod warnings;
