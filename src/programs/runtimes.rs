//! Recognises managed runtimes, whose instruction counts and memory use are not the program's own.

use std::path::Path;

/// The executables of runtimes that have a JIT compiler and a garbage-collected heap.
const MANAGED_RUNTIMES: [&str; 8] = [
    "java", "node", "nodejs", "deno", "bun", "dotnet", "julia", "pypy3",
];

/// Returns the name of the managed runtime that the command `words` starts, if any.
pub fn managed_runtime(words: &[String]) -> Option<&'static str> {
    let program = Path::new(words.first()?).file_stem()?;
    MANAGED_RUNTIMES.into_iter().find(|&name| program == name)
}
