//! `report`: rebuild tables, charts and page from what a run folder stores.

use std::path::PathBuf;

use crate::console::{outln, warning};
use crate::error::{Error, Exit, Result};
use crate::report::{self, Standing};
use crate::store::RunFolder;

#[derive(clap::Args)]
pub struct Args {
    /// Run folders, such as results/snake-scores
    #[arg(required = true, value_name = "RUN_DIR")]
    folders: Vec<PathBuf>,
    /// Exit with status 3 unless every claim is supported
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut runs = Vec::new();
    // `report results/*` also names the page that links the runs.
    for path in
        args.folders.iter().filter(|path| args.folders.len() == 1 || !path.ends_with("index.html"))
    {
        let folder = RunFolder::new(path.clone());
        let manifest = if path.is_dir() { folder.manifest()? } else { None };
        let manifest = manifest.ok_or_else(|| {
            Error::new(format!(
                "{} has no manifest.json. If it is a run folder, run its config again: that reuses the journal",
                path.display()
            ))
        })?;
        runs.push((folder, manifest));
    }
    let mut standings = Vec::new();
    for (folder, manifest) in &runs {
        outln!("{}: {}", folder.path.display(), manifest.study.kind);
        standings.push(report::publish(&folder.publisher()?, manifest)?);
        // The folder may have been copied anywhere, so its parent need not be ours to write in.
        if let Err(error) = report::write_index(&folder.path.join("..")) {
            warning!("{error}");
        }
    }
    Ok(exit_for(&standings, args.check))
}

pub fn exit_for(standings: &[Standing], check: bool) -> Exit {
    if standings.iter().any(|standing| !standing.is_complete) {
        Exit::Failed
    } else if check && standings.iter().any(|standing| !standing.are_claims_supported) {
        Exit::ClaimNotSupported
    } else {
        Exit::Done
    }
}
