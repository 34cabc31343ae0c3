//! `init`: write out the shipped configs.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::support::atomic_write::write_atomically;
use crate::support::console::{outln, quoted};
use crate::support::error::{Error, Exit, Result};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/experiments");

#[derive(clap::Args)]
pub struct InitArgs {
    /// The folder to write the example configs to; existing files are kept
    #[arg(value_name = "DIR", default_value = "experiments")]
    folder: PathBuf,
    /// Replace existing files
    #[arg(long)]
    force: bool,
}

pub fn run(args: InitArgs) -> Result<Exit> {
    write_out(&SHIPPED, &args.folder, args.force)?;
    outln!(
        "\nRun them with: ludometer run {}",
        quoted(&args.folder.to_string_lossy())
    );
    Ok(Exit::Done)
}

/// Copies an embedded folder and its subfolders to `root`. Existing files are kept, unless `force`.
fn write_out(shipped: &Dir, root: &Path, force: bool) -> Result<()> {
    let folder = root.join(shipped.path());
    fs::create_dir_all(&folder).map_err(Error::io("make", &folder))?;
    for file in shipped.files() {
        let path = root.join(file.path());
        if !force && fs::symlink_metadata(&path).is_ok() {
            outln!("kept  {}", path.display());
        } else {
            write_atomically(&path, |out| out.write_all(file.contents()))?;
            outln!("wrote {}", path.display());
        }
    }
    shipped
        .dirs()
        .try_for_each(|inner| write_out(inner, root, force))
}
