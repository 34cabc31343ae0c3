//! The harness, end to end, through the real binary.

#[path = "../common/mod.rs"]
mod common;

#[cfg(unix)]
mod agents;
mod browser;
mod claims;
mod commands;
mod configs;
mod docs;
#[cfg(unix)]
mod faults;
mod pages;
#[cfg(unix)]
mod processes;
#[cfg(unix)]
mod program;
mod reproducible;
#[cfg(unix)]
mod slurm;
mod stored;
mod tables;
