//! Temporary folders that are removed even if the harness is killed.
//!
//! The folders share one parent folder, which a cleaner process watches. The cleaner is another
//! copy of this binary. It waits for the end of its standard input, which comes when the harness
//! closes the pipe or dies in any way, and then removes the parent folder.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::TempDir;

use super::spawn::{spawn_lock, this_binary};
use crate::support::error::{Error, Result};

/// The first argument of a cleaner process. The second is its folder.
const SUBCOMMAND: &str = "__clean";
const FOLDER_PREFIX: &str = "ludometer-";
/// Programs that are being killed may hold or add files for a moment, so removal is tried again.
const MAX_REMOVAL_ATTEMPTS: u32 = 100;
const RETRY_AFTER: Duration = Duration::from_millis(50);

static CLEANER: Mutex<Option<Arc<Cleaner>>> = Mutex::new(None);

/// An empty temporary folder, which is removed with its contents when this is dropped.
pub struct Scratch {
    folder: TempDir,
    _cleaner: Arc<Cleaner>,
}

/// The cleaner process and the parent folder that it will remove.
struct Cleaner {
    process: Child,
    folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::create().map_err(|error| Self::write_error(&error))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The error for a failed write to a temporary file, with the remedy.
    pub fn write_error(error: &io::Error) -> Error {
        let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
        Error::failure(format!(
            "cannot write in the temporary folder {}: {error}; \
             make room there, or set {variable} to another folder",
            env::temp_dir().display()
        ))
    }

    fn create() -> io::Result<Self> {
        let mut current = current_cleaner();
        let cleaner = match &*current {
            Some(cleaner) => cleaner.clone(),
            None => current.insert(Arc::new(Cleaner::start()?)).clone(),
        };
        Ok(Self {
            folder: tempfile::tempdir_in(&cleaner.folder)?,
            _cleaner: cleaner,
        })
    }
}

impl Cleaner {
    fn start() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // A generated input may be confidential.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(FOLDER_PREFIX).tempdir()?;
        let mut command = std::process::Command::new(this_binary()?);
        command.arg(SUBCOMMAND).arg(folder.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // In a process group of its own, the cleaner outlives a signal to the harness's group.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP,
        );
        let _lock = spawn_lock();
        Ok(Self {
            process: command.spawn()?,
            folder,
        })
    }
}

impl Drop for Cleaner {
    fn drop(&mut self) {
        // Waiting closes the cleaner's standard input first.
        let _ = self.process.wait();
    }
}

fn current_cleaner() -> MutexGuard<'static, Option<Arc<Cleaner>>> {
    CLEANER
        .lock()
        .expect("nothing panics while holding the cleaner")
}

/// Ends the cleaner and removes its folder, as soon as no [`Scratch`] is in use.
pub fn stop_cleaner() {
    current_cleaner().take();
}

/// Runs as a cleaner if this process was started as one, and returns the exit status.
pub fn run_if_requested() -> Option<i32> {
    let mut arguments = env::args_os().skip(1);
    if arguments.next()? != SUBCOMMAND {
        return None;
    }
    let folder = arguments.next()?;
    if !Path::new(&folder)
        .file_name()?
        .to_str()?
        .starts_with(FOLDER_PREFIX)
    {
        return None;
    }
    let _ = io::stdin().read_to_end(&mut Vec::new());
    for _ in 0..MAX_REMOVAL_ATTEMPTS {
        match fs::remove_dir_all(&folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => thread::sleep(RETRY_AFTER),
            _ => return Some(0),
        }
    }
    Some(1)
}
