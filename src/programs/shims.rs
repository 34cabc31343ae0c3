//! Getting past the script that pyenv or asdf puts in place of Python.
//!
//! It starts some forty processes to find the real one, which takes Valgrind twenty seconds.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use crate::support::child::{self, Command};
use crate::support::input;

const ASKING: Duration = Duration::from_secs(10);

/// By shim and by folder, since a folder can choose its own version.
static FOUND: Mutex<BTreeMap<(PathBuf, PathBuf), Option<PathBuf>>> = Mutex::new(BTreeMap::new());

/// The command, such that it and any script that it runs find the real Python first.
pub fn bypassed(command: &Command) -> Command {
    let mut bypassed = command.clone();
    if let Some((_, real)) = resolve(&command.words[0], &command.folder) {
        bypassed.words[0] = real.to_string_lossy().into_owned();
    }
    if let Some((shim, real)) = resolve("python3", &command.folder) {
        let path = env::var_os("PATH").unwrap_or_default();
        let mut folders: Vec<PathBuf> = env::split_paths(&path).collect();
        let place = folders
            .iter()
            .position(|folder| shim.parent() == Some(folder))
            .unwrap_or(0);
        folders.splice(place..place, real.parent().map(Path::to_owned));
        let path = env::join_paths(folders).unwrap_or(path);
        bypassed.environment.push(("PATH".into(), path));
    }
    bypassed
}

/// The shim that `name` means and the Python behind it, if it is one.
fn resolve(name: &str, folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let shim = which::which_in(name, env::var_os("PATH"), folder).ok()?;
    let is_version = |rest: &str| {
        rest.chars()
            .all(|sign| sign.is_ascii_digit() || sign == '.')
    };
    let is_python = shim
        .file_name()?
        .to_str()?
        .strip_prefix("python")
        .is_some_and(is_version);
    if !is_python || !shim.parent()?.ends_with("shims") {
        return None;
    }
    let mut found = FOUND.lock().expect("asking does not panic");
    let real = found
        .entry((shim.clone(), folder.to_owned()))
        .or_insert_with(|| ask(&shim, folder));
    Some((shim, real.clone()?))
}

fn ask(shim: &Path, folder: &Path) -> Option<PathBuf> {
    let words = [shim.to_str()?, "-c", "import sys; print(sys.executable)"]
        .map(str::to_owned)
        .into();
    let command = Command {
        words,
        folder: folder.into(),
        timeout: ASKING,
        ..Command::default()
    };
    let (_, output) = child::run_to_end("Python", &command).ok()?;
    Some(PathBuf::from(input::decode(&output).trim())).filter(|real| real.is_file())
}
