//! The harness, end to end, through the real binary.

#[path = "../common/mod.rs"]
mod common;

#[cfg(unix)]
mod agents;
mod answers;
mod browser;
#[cfg(unix)]
mod caveats;
#[cfg(unix)]
mod checks;
mod claims;
mod commands;
#[cfg(unix)]
mod compare;
mod configs;
#[cfg(target_os = "linux")]
mod counting;
mod docs;
#[cfg(unix)]
mod false_passes;
mod faults;
mod figures;
#[cfg(target_os = "linux")]
mod growth;
#[cfg(target_os = "linux")]
mod growth_compiled;
#[cfg(unix)]
mod growth_failures;
#[cfg(unix)]
mod growth_functions;
#[cfg(unix)]
mod growth_grading;
#[cfg(target_os = "linux")]
mod growth_runtimes;
#[cfg(unix)]
mod gtp;
mod index;
mod keywords;
#[cfg(unix)]
mod matches;
mod openings;
mod output_files;
mod overwriting;
mod pages;
mod paper_tables;
#[cfg(target_os = "linux")]
mod pauses;
mod playing;
#[cfg(unix)]
mod playing_server;
#[cfg(unix)]
mod privacy;
#[cfg(unix)]
mod processes;
#[cfg(unix)]
mod program;
mod ratings;
mod refereed;
mod replay;
#[cfg(unix)]
mod replicates;
mod reproducible;
#[cfg(unix)]
mod reuse;
#[cfg(unix)]
mod simulation;
#[cfg(unix)]
mod slurm;
#[cfg(unix)]
mod stale;
mod stopping;
mod stored;
mod tables;
#[cfg(unix)]
mod temporary_files;
#[cfg(unix)]
mod timings;
