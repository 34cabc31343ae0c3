//! `init`: write out the shipped configs.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::console::{outln, quoted};
use crate::error::{Error, Exit, Result};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/experiments");

#[derive(clap::Args)]
pub struct Args {
    /// Where to write them; a file that is there already is kept
    #[arg(value_name = "DIR", default_value = "experiments")]
    folder: PathBuf,
}

pub fn run(args: Args) -> Result<Exit> {
    write_out(&SHIPPED, &args.folder)?;
    outln!("\nRun them with: ludometer run {}", quoted(&args.folder.to_string_lossy()));
    Ok(Exit::Done)
}

fn write_out(shipped: &Dir, root: &Path) -> Result<()> {
    let folder = root.join(shipped.path());
    fs::create_dir_all(&folder).map_err(Error::io("make", &folder))?;
    for file in shipped.files() {
        let path = root.join(file.path());
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                outln!("kept  {}", path.display())
            }
            created => {
                // Half a config would be kept by the next `init`.
                let written = created.and_then(|mut out| {
                    out.write_all(file.contents()).inspect_err(|_| drop(fs::remove_file(&path)))
                });
                written.map_err(Error::io("write", &path))?;
                outln!("wrote {}", path.display());
            }
        }
    }
    shipped.dirs().try_for_each(|inner| write_out(inner, root))
}
