//! Saves a generator's output in a temporary file, as the input of a measured program.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::support::child::{self, Command, Scratch, limits};
use crate::support::error::Result;

/// A generated input file, which is deleted when this value is dropped.
pub struct InputFile {
    pub path: PathBuf,
    /// A checksum of the contents, which shows whether the generator varies its output.
    pub hash: u32,
    _scratch: Scratch,
}

impl InputFile {
    /// Runs `generator` and saves its output. The harness writes the file itself, because many
    /// programs ignore a failed write and exit with status 0, which would truncate the input.
    pub fn generate(generator: &Command) -> Result<Self> {
        let scratch = Scratch::new()?;
        let path = scratch.path().join("input");
        let write_error = |error| Scratch::write_error(&error).at("the generator's output");
        let mut file = File::create(&path).map_err(write_error)?;
        let mut bytes_left = limits::max_file_bytes().unwrap_or(u64::MAX);
        let mut hasher = crc32fast::Hasher::new();
        child::run_streaming("the generator", generator, |output| {
            hasher.update(output);
            append(&mut file, output, &mut bytes_left).map_err(write_error)
        })?;
        Ok(Self {
            path,
            hash: hasher.finalize(),
            _scratch: scratch,
        })
    }
}

/// Writes `bytes` and subtracts their length from `bytes_left`. Fails without writing if they do
/// not fit, because exceeding the file size limit would kill the harness.
fn append(file: &mut File, bytes: &[u8], bytes_left: &mut u64) -> io::Result<()> {
    *bytes_left = bytes_left
        .checked_sub(bytes.len() as u64)
        .ok_or_else(|| io::Error::other("the file would exceed the size limit of `ulimit -f`"))?;
    file.write_all(bytes)
}
