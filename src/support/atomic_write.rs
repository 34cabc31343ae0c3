//! Writing a file so that no reader ever sees a part of it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::support::error::{Error, Result};
use crate::support::file_stamp::FileStamp;
use crate::support::privacy::this_host_label;

const PARTIAL: &str = ".partial";
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3_600);

/// Writes it aside, and then renames it.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // A file of our own making has the user's usual permissions, where tempfile's are private.
        let aside = tempfile::Builder::new()
            .prefix(&format!(".{}.{}.", this_host_label(), std::process::id()))
            .suffix(PARTIAL)
            .make_in(folder, |aside| File::create_new(aside))?;
        let mut out = BufWriter::with_capacity(1 << 16, aside.as_file());
        fill(&mut out)?;
        out.into_inner()?;
        // On Windows, tempfile's own `persist` fails while anyone is reading the old file.
        fs::rename(aside.into_temp_path(), path)
    };
    write().map_err(Error::io("write", path))
}

/// Deletes what a killed process was in the middle of writing. A lock cannot show that its writer
/// has gone, since on some shared disks a lock binds only its own machine.
pub fn sweep_partials(folder: &Path) {
    let ours = format!(".{}.", this_host_label());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_old = || {
            let age =
                FileStamp::of(&entry.path()).and_then(|FileStamp(_, when)| when.elapsed().ok());
            age > Some(ABANDONED_AFTER)
        };
        let writer = name
            .strip_prefix(&ours)
            .and_then(|rest| rest.split('.').next()?.parse().ok());
        let is_partial = name.starts_with('.') && name.ends_with(PARTIAL);
        if is_partial && (writer.is_some_and(has_ended) || is_old()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
fn has_ended(process: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let pid = i32::try_from(process).ok().and_then(Pid::from_raw);
    pid.is_some_and(|pid| test_kill_process(pid) == Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn has_ended(_: u32) -> bool {
    false
}

/// Sorts by time, and differs between processes.
pub fn unique_stamp() -> String {
    let nanos = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_nanos();
    format!("{nanos}-{}", std::process::id())
}

/// When a name that begins with a [`unique_stamp`] was made.
pub fn stamped_time(name: &str) -> Option<SystemTime> {
    Some(SystemTime::UNIX_EPOCH + Duration::from_nanos(name.split('-').next()?.parse().ok()?))
}
