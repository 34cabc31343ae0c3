//! `report`: rebuild tables, charts and page from what a run folder stores.

use std::path::PathBuf;

use crate::pipeline::registry::Registry;
use crate::pipeline::store::{Publisher, RunFolder};
use crate::report::{self, TerminalReport};
use crate::support::console::outln;
use crate::support::error::{Exit, Result};
use crate::support::threads;
use crate::support::warnings::warning;

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Run folders, such as results/snake-scores
    #[arg(required = true, value_name = "RUN_DIR")]
    folders: Vec<PathBuf>,
    /// Exit with status 3 unless every claim and check is supported, and every sequential test
    /// (SPRT) passes
    #[arg(long)]
    check: bool,
    /// Replace files in the run folder that you wrote or edited
    #[arg(long)]
    force: bool,
}

pub fn run(args: ReportArgs, registry: &Registry) -> Result<Exit> {
    let mut runs = Vec::new();
    for path in &args.folders {
        // `report results/*` also names the page that links the runs.
        if args.folders.len() > 1 && path.ends_with("index.html") {
            continue;
        }
        let folder = RunFolder::new(path.clone());
        runs.push((folder.manifest()?, folder));
    }
    let mut exits = Vec::new();
    for (manifest, folder) in runs {
        if !args.force {
            report::check_folder_is_free(&folder, &manifest.study)?;
        }
        outln!("{}: {}", folder.path.display(), manifest.study.kind);
        if args.check && !manifest.study.has_verdicts() {
            warn_of_nothing_to_check(&folder);
        }
        let summary = threads::install(None, || {
            report::publish(
                &Publisher::of(&folder, args.force)?,
                manifest,
                registry,
                false,
            )
        })?;
        summary.print(&folder);
        exits.push(exit_for(&summary, args.check));
        // The folder may have been copied anywhere, so its parent need not be ours to write in.
        if let Err(error) = report::write_index(&folder.path.join("..")) {
            warning!("{error}");
        }
    }
    Ok(worst_exit(&exits))
}

pub fn warn_of_nothing_to_check(folder: &RunFolder) {
    warning!(
        "--check has nothing to check in {}: its config has no [[claims]], [[checks]] or SPRT",
        folder.path.display()
    );
}

/// The exit status that a report calls for. Verdicts count only under `--check`.
pub fn exit_for(summary: &TerminalReport, check: bool) -> Exit {
    if !summary.is_sound {
        Exit::Failed
    } else if check && !summary.is_all_supported {
        Exit::ClaimNotSupported
    } else {
        Exit::Done
    }
}

/// The most serious of several exit statuses. Failed trials outrank an unsupported claim.
pub fn worst_exit(exits: &[Exit]) -> Exit {
    [Exit::Failed, Exit::ClaimNotSupported]
        .into_iter()
        .find(|exit| exits.contains(exit))
        .unwrap_or(Exit::Done)
}
