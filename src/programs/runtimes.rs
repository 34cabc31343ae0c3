//! Runtimes whose counts and memory are not the program's alone.

use std::path::Path;

/// These compile a program as it runs, and collect its garbage from a heap of their own.
const MANAGED: [&str; 8] = [
    "java", "node", "nodejs", "deno", "bun", "dotnet", "julia", "pypy3",
];

/// The name of the one that a command starts, if any.
pub fn managed_runtime(words: &[String]) -> Option<&'static str> {
    let program = Path::new(words.first()?).file_stem()?;
    MANAGED.into_iter().find(|&name| program == name)
}
