//! Skipping a test whose outside tool is not installed.

use std::io::Write;

/// If this variable is set, a missing tool fails the test. `.ci/run` sets it.
const STRICT_VARIABLE: &str = "LUDOMETER_REQUIRE_TOOLS";

/// Returns from the test, with a message, unless each of these programs is on the `PATH`.
macro_rules! require_tools {
    ($($tool:expr),+) => {
        if !$crate::common::has_tools(&[$($tool),+]) {
            return;
        }
    };
}
pub(crate) use require_tools;

/// Whether each of `tools` is on the `PATH`. If not, says that the current test is skipped.
pub fn has_tools(tools: &[&str]) -> bool {
    let Some(missing) = tools.iter().find(|tool| which::which(tool).is_err()) else {
        return true;
    };
    assert!(
        std::env::var_os(STRICT_VARIABLE).is_none(),
        "this test needs {missing}, which is not installed"
    );
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // The test runner hides what `eprintln!` prints in a test that passes, but not a direct write.
    let message = format!("SKIPPED {test}: {missing} is not installed\n");
    std::io::stderr().write_all(message.as_bytes()).unwrap();
    false
}
