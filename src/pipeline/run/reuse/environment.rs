//! Recording the environment variables of a run, and finding a change that its programs can see.

use std::env;
use std::ffi::OsString;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::code_text::CodeText;

/// The starts of the names of variables that steer a language runtime, the loader or a numerical
/// library. They affect a program whose own code never names them.
const RUNTIME_PREFIXES: [&str; 38] = [
    "ASAN_",
    "BLIS_",
    "CLASSPATH",
    "CONDA_PREFIX",
    "CUDA_",
    "DOTNET_",
    "DYLD_",
    "GLIBC_",
    "GODEBUG",
    "GOGC",
    "GOMAXPROCS",
    "GOMEMLIMIT",
    "GOMP_",
    "JAVA_",
    "JDK_",
    "JULIA_",
    "KMP_",
    "LANG",
    "LC_ALL",
    "LC_COLLATE",
    "LD_",
    "LUA_",
    "MALLOC_",
    "MIMALLOC_",
    "MKL_",
    "NODE_OPTIONS",
    "NODE_PATH",
    "NUMBA_",
    "OMP_",
    "OPENBLAS_",
    "PATH",
    "PERL",
    "PYENV_VERSION",
    "PYTHON",
    "RAYON_",
    "RUBY",
    "VIRTUAL_ENV",
    "_JAVA_",
];
/// Variables that differ from one terminal, login or batch job to the next. Interpreters and
/// standard libraries name many of them, yet they say nothing about what a program computes.
const SESSION_VARIABLES: [&str; 22] = [
    "_",
    "COLORTERM",
    "COLUMNS",
    "DISPLAY",
    "ENVIRONMENT",
    "GPG_TTY",
    "HOSTNAME",
    "INVOCATION_ID",
    "JOURNAL_STREAM",
    "LINES",
    "LS_COLORS",
    "NO_COLOR",
    "OLDPWD",
    "PROMPT",
    "PS1",
    "PYTEST_CURRENT_TEST",
    "PWD",
    "SECURITYSESSIONID",
    "SHLVL",
    "STY",
    "WINDOW",
    "WINDOWID",
];
const SESSION_PREFIXES: [&str; 7] = ["DBUS_", "PBS_", "SLURM", "SSH_", "TERM", "TMUX", "XDG_"];
/// Parts of the names of folders that an editor or a version manager adds to one terminal's `PATH`.
const SESSION_PATH_MARKERS: [&str; 2] = ["multishells", "vscode"];

/// One environment variable, in a form that gives away neither its name nor its value.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct HashedVariable {
    name_hash: u32,
    name_length: usize,
    /// This hash is short, so that it cannot confirm a guess at a password.
    value_hash: u16,
    steers_runtime: bool,
}

/// The variables of this process by name, without those of the session.
fn named_variables() -> Vec<(String, HashedVariable)> {
    let mut variables = Vec::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy().into_owned();
        if SESSION_VARIABLES.contains(&name.as_str()) || has_prefix_among(&name, &SESSION_PREFIXES)
        {
            continue;
        }
        let value = if name.eq_ignore_ascii_case("PATH") {
            normalized_path(&value)
        } else {
            value
        };
        let variable = HashedVariable {
            name_hash: name_hash(&name),
            name_length: name.len(),
            value_hash: xxh3_64(value.as_encoded_bytes()) as u16,
            steers_runtime: has_prefix_among(&name.to_ascii_uppercase(), &RUNTIME_PREFIXES),
        };
        variables.push((name, variable));
    }
    variables
}

/// The variables of this process, as a run stores them.
pub fn hashed_variables() -> Vec<HashedVariable> {
    let variables = named_variables().into_iter();
    variables.map(|(_, variable)| variable).collect()
}

/// Describes a variable that differs from the `stored` ones and that a runtime or the code reads.
/// `code` is called only if it is needed, since reading the code takes time.
pub fn find_change<'a>(
    stored: &[HashedVariable],
    code: impl Fn() -> &'a CodeText,
) -> Option<String> {
    let current = named_variables();
    for (name, variable) in &current {
        if !stored.contains(variable) && (variable.steers_runtime || code().contains(name)) {
            return Some(format!("the environment variable {name} has changed"));
        }
    }
    for old in stored {
        if current
            .iter()
            .any(|(_, new)| new.name_hash == old.name_hash)
        {
            continue;
        }
        let has_its_hash = |name: &str| name_hash(name) == old.name_hash;
        if old.steers_runtime
            || code()
                .variable_names(old.name_length)
                .into_iter()
                .any(has_its_hash)
        {
            return Some("an environment variable is no longer set".to_owned());
        }
    }
    None
}

/// `PATH` without the entries that a nested shell repeats or that belong to one terminal.
fn normalized_path(path: &OsString) -> OsString {
    let folders = env::split_paths(path).unique().filter(|folder| {
        let folder = folder.to_string_lossy();
        !SESSION_PATH_MARKERS
            .iter()
            .any(|marker| folder.contains(marker))
    });
    env::join_paths(folders).unwrap_or_else(|_| path.clone())
}

fn name_hash(name: &str) -> u32 {
    xxh3_64(name.as_bytes()) as u32
}

fn has_prefix_among(name: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}
