//! Starts the JavaScript driver.

use std::path::Path;

use super::unpack::{embedded, unpack};
use crate::support::child::{Command, Scratch};
use crate::support::error::{Error, Result};

const FILES: &[(&str, &str)] = &embedded!["node/growth.js", "node/loader.js"];
const OPTIONS: [&str; 9] = [
    // With no compiler and no helper threads, equal work takes equal instructions.
    "--jitless",
    "--single-threaded",
    "--no-lazy-feedback-allocation",
    // The young generation is large, so that a call is seldom charged for a collection.
    "--min-semi-space-size=128",
    "--max-semi-space-size=128",
    "--max-old-space-size=2048",
    "--expose-gc",
    "--experimental-vm-modules",
    "--no-warnings",
];

/// Unpacks the driver into `scratch`, and returns the command that runs it in `folder`.
pub fn node_command(scratch: &Scratch, folder: &Path) -> Result<Command> {
    which::which("node")
        .map_err(|_| Error::new("node is not on PATH; install Node.js 18 or later"))?;
    unpack(FILES, scratch.path())?;
    let mut words = vec!["node".to_owned()];
    words.extend(OPTIONS.map(str::to_owned));
    words.push(scratch.path().join(FILES[0].0).display().to_string());
    Ok(Command {
        words,
        folder: folder.to_owned(),
        ..Command::default()
    })
}
