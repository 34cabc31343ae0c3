//! Runs a command under Valgrind, for counts that other load on the machine cannot disturb.

mod call_graph;
mod function;
mod instructions;
mod marks;
mod memory;
mod profile_pipe;
mod session;
mod symbol;

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::programs::counter::{Count, Counter};
use crate::support::child::Command;
use crate::support::error::{Error, Result};
pub use function::FunctionCount;
pub use marks::MarkCounter;

/// Valgrind slows a program by less than this factor.
const MAX_SLOWDOWN: u32 = 100;
/// The time allowed for Valgrind to start and load the program.
const MAX_START_UP: Duration = Duration::from_secs(60);

/// Checks that Valgrind is on PATH. The error says how to install it.
pub fn check_valgrind() -> Result<()> {
    let remedy = if cfg!(target_os = "linux") {
        "install it, as with `sudo apt install valgrind` or `sudo dnf install valgrind`"
    } else {
        "it needs Linux, which may be WSL or a container"
    };
    let found = which::which("valgrind").map(drop);
    found.map_err(|_| Error::new(format!("Valgrind is not on PATH; {remedy}")))
}

/// Returns the timeout under Valgrind for a program whose usual timeout is `limit`.
pub fn valgrind_limit(limit: Duration) -> Duration {
    MAX_START_UP + limit * MAX_SLOWDOWN
}

/// Measures `counter` for a program. Instructions are summed over all its processes, and memory is
/// the highest peak of any one process.
///
/// A count can take several runs. `prepare` returns the command for each run, with an input that is
/// kept until the run ends. `has_forked` remembers between counts that the program forks.
pub fn count<Input>(
    counter: Counter,
    has_forked: &AtomicBool,
    prepare: impl Fn() -> Result<(Command, Input)>,
) -> Result<Count> {
    let run = runner(prepare);
    match counter {
        Counter::Instructions => instructions::count(&run, has_forked),
        Counter::Heap => memory::peak_heap(&run),
        Counter::Stack => memory::peak_stack(&run),
    }
}

/// Counts the instructions inside the function called `name`. `prepare` is as for [`count`], and
/// `folder` is where the program starts.
pub fn count_in_function<Input>(
    name: &str,
    folder: &Path,
    prepare: impl Fn() -> Result<(Command, Input)>,
) -> Result<FunctionCount> {
    let run = runner(prepare);
    function::count(&run, name, folder)
}

/// A function that runs the program once, with a command and an input that `prepare` makes anew.
fn runner<Input>(
    prepare: impl Fn() -> Result<(Command, Input)>,
) -> impl Fn(&session::Session, session::Tool) -> Result<()> {
    move |session, tool| {
        let (command, _input) = prepare()?;
        session.run(&tool, &command)
    }
}
