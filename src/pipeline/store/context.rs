//! Describing the circumstances of a run: its config and its environment variables.

use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use super::record::RunContext;
use crate::model::spec::{Source, Study};
use crate::support::privacy::relative_path;

/// Variables that differ from one terminal, login or batch job to the next, and that say nothing
/// about what a program computes.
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
const SESSION_PREFIXES: [&str; 13] = [
    "DBUS_", "GNOME_", "ITERM_", "KONSOLE_", "PBS_", "SLURM", "SSH_", "TERM", "TMUX", "VSCODE_",
    "WSL_", "WT_", "XDG_",
];

impl RunContext {
    /// The context in which this process runs `study` into `run_folder`, which must exist.
    pub(super) fn current(study: &Study, run_folder: &Path) -> Self {
        let config = study
            .source
            .as_ref()
            .and_then(|source| config_path(source, run_folder));
        Self {
            config,
            environment: environment_hash(),
        }
    }
}

fn config_path(source: &Source, run_folder: &Path) -> Option<String> {
    let folder = relative_path(source.folder.as_ref()?, run_folder)?;
    Some(format!("{folder}/{}", source.file_name))
}

/// One hash of all the variables, so that the journal gives away neither a name nor a value.
fn environment_hash() -> String {
    let mut variables: Vec<_> = std::env::vars_os().collect();
    variables.retain(|(name, _)| !belongs_to_the_session(&name.to_string_lossy()));
    variables.sort();
    let mut hasher = Xxh3::new();
    for (name, value) in variables {
        hasher.update(
            &[
                name.as_encoded_bytes(),
                b"=",
                value.as_encoded_bytes(),
                b"\0",
            ]
            .concat(),
        );
    }
    format!("{:016x}", hasher.digest())
}

fn belongs_to_the_session(name: &str) -> bool {
    SESSION_VARIABLES.contains(&name) || SESSION_PREFIXES.iter().any(|it| name.starts_with(it))
}
