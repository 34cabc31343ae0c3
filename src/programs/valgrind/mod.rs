//! Running a command under Valgrind, for a count that no other work on the machine can disturb.

mod instructions;
mod memory;
mod profile_pipe;
mod session;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::programs::counter::{Count, Counter};
use crate::support::child::Command;
use crate::support::error::{Error, Result};

/// Valgrind slows a program by less than this factor.
const MAX_SLOWDOWN: u32 = 100;
const MAX_START_UP: Duration = Duration::from_secs(60);

/// An error that says how to get Valgrind, unless it is there.
pub fn check_valgrind() -> Result<()> {
    let remedy = match cfg!(target_os = "linux") {
        true => "install it, as with `sudo apt install valgrind` or `sudo dnf install valgrind`",
        false => "it needs Linux, which may be WSL or a container",
    };
    let found = which::which("valgrind").map(drop);
    found.map_err(|_| Error::new(format!("Valgrind is not on PATH; {remedy}")))
}

/// The time under Valgrind for a program that is allowed `limit` alone.
pub fn valgrind_limit(limit: Duration) -> Duration {
    MAX_START_UP + limit * MAX_SLOWDOWN
}

/// Instructions are summed over all the processes. Memory is the most that any one of them held.
///
/// A count can take several runs. `prepare` gives the command for each, with an input of its own.
/// `has_forked` carries what one count learns of the program to the next.
pub fn count<Input>(
    counter: Counter,
    has_forked: &AtomicBool,
    prepare: impl Fn() -> Result<(Command, Input)>,
) -> Result<Count> {
    let run = |session: &session::Session, tool: session::Tool| {
        let (command, _input) = prepare()?;
        session.run(&tool, &command)
    };
    match counter {
        Counter::Instructions => instructions::count(&run, has_forked),
        Counter::Heap => memory::peak_heap(&run),
        Counter::Stack => memory::peak_stack(&run),
    }
}
