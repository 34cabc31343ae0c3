//! Starts the Python driver.

use std::env;
use std::path::Path;

use super::unpack::{embedded, unpack};
use crate::programs::shims;
use crate::support::child::{Command, Scratch};
use crate::support::error::{Error, Result};

const FILES: &[(&str, &str)] = &embedded![
    "ludometer_driver/__init__.py",
    "ludometer_driver/calls.py",
    "ludometer_driver/channel.py",
    "ludometer_driver/fresh_modules.py",
    "ludometer_driver/growth.py",
    "ludometer_driver/loader.py",
    "ludometer_driver/meter.py",
    "ludometer_driver/operators.py",
    "ludometer_driver/packed.py",
    "ludometer_driver/rewrite.py",
    "ludometer_driver/seeding.py",
    "ludometer_driver/worker.py",
];
/// The environment variable that names the interpreter, if it is not the one on `PATH`.
const INTERPRETER_VARIABLE: &str = "LUDOMETER_PYTHON";
/// On Windows, `python3` is often a stub that opens the Store.
const INTERPRETER_NAMES: [&str; 2] = if cfg!(windows) {
    ["python", "py"]
} else {
    ["python3", "python"]
};

/// Unpacks the driver into `scratch`, and returns the command that runs its `module` in `folder`.
pub fn python_command(module: &str, scratch: &Scratch, folder: &Path) -> Result<Command> {
    unpack(FILES, scratch.path())?;
    // The driver imports what it needs before the user's folder is searched, where a random.py may lie.
    let start = format!(
        "import sys; sys.version_info >= (3, 9) or sys.exit('Python 3.9 or later is needed'); \
         sys.path[:] = [sys.argv[1], *filter(None, sys.path)]; \
         from ludometer_driver import {module}; del sys.path[0]; {module}.main()"
    );
    let driver_folder = scratch.path().display().to_string();
    let command = Command {
        words: vec![
            interpreter()?,
            "-B".to_owned(),
            "-c".to_owned(),
            start,
            driver_folder,
        ],
        folder: folder.to_owned(),
        // The order of a set of strings, and so a result, would otherwise differ between processes.
        environment: vec![("PYTHONHASHSEED".into(), "0".into())],
        ..Command::default()
    };
    Ok(shims::bypass(&command))
}

fn interpreter() -> Result<String> {
    if let Ok(chosen) = env::var(INTERPRETER_VARIABLE) {
        return Ok(chosen);
    }
    let found = INTERPRETER_NAMES
        .into_iter()
        .find(|name| which::which(name).is_ok());
    found.map(str::to_owned).ok_or_else(|| {
        Error::new(format!(
            "{} is not on PATH; install Python 3.9 or later, or set {INTERPRETER_VARIABLE} to its path",
            INTERPRETER_NAMES[0]
        ))
    })
}
