//! Writes files atomically, so that no reader ever sees a partial one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::support::error::{Error, Result};

use crate::support::privacy::this_host_label;

const PARTIAL_SUFFIX: &str = ".partial";
/// A large buffer, so that big tables take few system calls.
const BUFFER_BYTES: usize = 1 << 16;
/// The age at which a partial file is deleted even if its writer cannot be checked.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3_600);

/// Calls `fill` to write a temporary file beside `path`, and then renames it to `path`.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write_and_rename(path, fill).map_err(Error::io("write", path))
}

fn write_and_rename(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Creating the file here gives it the user's usual permissions. tempfile would make it private.
    let temporary = tempfile::Builder::new()
        .prefix(&format!(".{}.{}.", this_host_label(), std::process::id()))
        .suffix(PARTIAL_SUFFIX)
        .make_in(folder, |temporary| File::create_new(temporary))?;
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, temporary.as_file());
    fill(&mut out)?;
    out.into_inner()?;
    // On Windows, tempfile's own `persist` fails while anyone is reading the old file.
    fs::rename(temporary.into_temp_path(), path)
}

/// Deletes the partial files that killed processes left in `folder`.
///
/// The writer is identified by the host and process id in the file's name. A lock could not show
/// that it has gone, because on some shared disks a lock holds only on its own machine.
pub fn sweep_partials(folder: &Path) {
    let own_prefix = format!(".{}.", this_host_label());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();

        let writer = name
            .strip_prefix(&own_prefix)
            .and_then(|rest| rest.split('.').next()?.parse().ok());
        let is_partial = name.starts_with('.') && name.ends_with(PARTIAL_SUFFIX);
        if is_partial && (writer.is_some_and(has_ended) || is_abandoned(&entry.path())) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Whether a file was last written more than [`ABANDONED_AFTER`] ago.
fn is_abandoned(path: &Path) -> bool {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
}

/// Whether no process on this machine has the given id.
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

/// A name that sorts by the current time and differs between processes.
pub fn unique_stamp() -> String {
    let nanos = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_nanos();
    format!("{nanos}-{}", std::process::id())
}

/// The time in a name that starts with a [`unique_stamp`].
pub fn stamped_time(name: &str) -> Option<SystemTime> {
    Some(SystemTime::UNIX_EPOCH + Duration::from_nanos(name.split('-').next()?.parse().ok()?))
}
