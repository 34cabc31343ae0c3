//! Bypasses the shim script that pyenv or asdf puts in place of Python.
//!
//! A shim starts about forty processes to find the real interpreter, which takes twenty seconds
//! under Valgrind.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use crate::support::child::{self, Command};
use crate::support::input;

/// A shim that takes longer than this to name its interpreter is left in place.
const QUERY_TIMEOUT: Duration = Duration::from_secs(10);

/// The interpreters found so far. The key is the shim and the working folder, since a folder can
/// choose its own version of Python.
static INTERPRETERS: Mutex<BTreeMap<(PathBuf, PathBuf), Option<PathBuf>>> =
    Mutex::new(BTreeMap::new());

/// A shim script and the interpreter that it runs.
struct PythonShim {
    script: PathBuf,
    interpreter: PathBuf,
}

/// Returns a copy of `command` in which both the command and any script that it runs use the real
/// interpreter instead of a shim.
pub fn bypass(command: &Command) -> Command {
    let mut direct = command.clone();
    if let Some(shim) = find_shim(&command.words[0], &command.folder) {
        direct.words[0] = shim.interpreter.to_string_lossy().into_owned();
    }
    if let Some(shim) = find_shim("python3", &command.folder) {
        // The interpreter's folder goes into PATH just before the folder of shims.
        let path = env::var_os("PATH").unwrap_or_default();
        let mut folders: Vec<PathBuf> = env::split_paths(&path).collect();
        let index = folders
            .iter()
            .position(|folder| shim.script.parent() == Some(folder))
            .unwrap_or(0);
        if let Some(interpreter_folder) = shim.interpreter.parent() {
            folders.insert(index, interpreter_folder.to_owned());
        }
        let path = env::join_paths(folders).unwrap_or(path);
        direct.environment.push(("PATH".into(), path));
    }
    direct
}

/// Looks `program` up in PATH from `folder`. Returns `None` unless it is a working Python shim.
fn find_shim(program: &str, folder: &Path) -> Option<PythonShim> {
    let script = which::which_in(program, env::var_os("PATH"), folder).ok()?;
    let version = script.file_name()?.to_str()?.strip_prefix("python")?;
    let is_version = version
        .chars()
        .all(|character| character.is_ascii_digit() || character == '.');
    if !is_version || !script.parent()?.ends_with("shims") {
        return None;
    }
    let mut interpreters = INTERPRETERS.lock().expect("a query does not panic");
    let interpreter = interpreters
        .entry((script.clone(), folder.to_owned()))
        .or_insert_with(|| query_interpreter(&script, folder))
        .clone()?;
    Some(PythonShim {
        script,
        interpreter,
    })
}

/// Runs the shim `script` in `folder`, and returns the path of the interpreter that it started.
fn query_interpreter(script: &Path, folder: &Path) -> Option<PathBuf> {
    let words = [script.to_str()?, "-c", "import sys; print(sys.executable)"];
    let command = Command {
        words: words.map(str::to_owned).into(),
        folder: folder.into(),
        timeout: QUERY_TIMEOUT,
        ..Command::default()
    };
    let (_, output) = child::run_to_end("Python", &command).ok()?;
    let interpreter = PathBuf::from(input::decode(&output).trim());
    interpreter.is_file().then_some(interpreter)
}
