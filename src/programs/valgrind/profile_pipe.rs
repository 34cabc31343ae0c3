//! Collects Callgrind's profiles through a named pipe.
//!
//! Ordinary files would lose data: a process keeps its id across an `exec`, so the new program
//! would overwrite the old one's profiles. The profiles of concurrent processes are interleaved in
//! the pipe, but only their first few lines are needed, and those arrive in one write.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::thread;

use crate::support::child::{self, Scratch};
use crate::support::error::Result;

/// The header of one profile, which covers one process since its previous profile.
#[derive(Debug, PartialEq)]
pub struct Dump {
    /// The function whose call triggered the dump, or `None` for the dump at the end of a process.
    pub before: Option<String>,
    pub instructions: u64,
}

/// Creates a named pipe at `path`, and returns the profiles that are written to it during `run`.
pub fn collect(path: &Path, run: impl FnOnce() -> Result<()>) -> Result<Vec<Dump>> {
    let write_error = |error| Scratch::write_error(&error);
    child::create_named_pipe(path).map_err(write_error)?;
    // Callgrind reopens the pipe for each profile. This writer prevents an EOF in between.
    let writer = File::options()
        .read(true)
        .write(true)
        .open(path)
        .map_err(write_error)?;
    let reader = BufReader::new(File::open(path).map_err(write_error)?);
    let reader_thread = thread::spawn(|| parse(reader));
    let outcome = run();
    drop(writer);
    // A failed run returns without joining, since an orphaned process may hold the pipe open.
    outcome?;
    Ok(reader_thread.join().expect("parsing does not panic"))
}

/// Reads each profile's trigger and instruction count, and skips all other lines.
fn parse(mut profiles: impl BufRead) -> Vec<Dump> {
    let mut dumps = Vec::new();
    let mut line = Vec::new();
    let mut trigger = None;
    while let Ok(1..) = profiles.read_until(b'\n', &mut line) {
        if let Some(text) = line.strip_prefix(b"desc: Trigger: ") {
            trigger = Some(String::from_utf8_lossy(text).trim().to_owned());
        } else if let Some(text) = line.strip_prefix(b"summary:")
            && let Ok(instructions) = String::from_utf8_lossy(text).trim().parse()
            && let Some(trigger) = trigger.take()
        {
            let before = (trigger != "Program termination")
                .then(|| trigger.trim_start_matches("--dump-before=").to_owned());
            dumps.push(Dump {
                before,
                instructions,
            });
        }
        line.clear();
    }
    dumps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_that_begins_in_the_middle_of_another_is_read() {
        let text = "part: 1\ndesc: Trigger: --dump-before=fork\nevents: Ir\nsummary: 12345678901\nfn=ma\
                    \npart: 2\ndesc: Trigger: Program termination\nsummary: 7\ntotals: 7\nin\n1 9\n";
        let expected = [
            Dump {
                before: Some("fork".into()),
                instructions: 12_345_678_901,
            },
            Dump {
                before: None,
                instructions: 7,
            },
        ];
        assert_eq!(parse(text.as_bytes()), expected);
    }
}
