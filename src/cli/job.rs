//! What `run` and `submit` share: their flags, and a config tied to its run folder.

use std::path::{Path, PathBuf};

use clap::value_parser;

use crate::model::spec::MAX_TRIALS;
use crate::pipeline::config::{self, Overrides};
use crate::pipeline::plan::Plan;
use crate::pipeline::registry::Registry;
use crate::pipeline::run::{RunOptions, Shard, check_folder, warn_of_change};
use crate::pipeline::store::RunFolder;
use crate::report;
use crate::support::console::outln;
use crate::support::error::{Error, Result};

/// More threads than any machine has cores, so a larger number is a typing mistake.
const MAX_JOBS: i64 = 4_096;

#[derive(clap::Args)]
pub struct RunFlags {
    /// Where to write results; those of NAME.toml go to DIR/NAME/
    #[arg(long, value_name = "DIR", default_value = "results")]
    pub out: PathBuf,
    /// The number of threads [default: one per core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_JOBS))]
    pub jobs: Option<u16>,
    /// The number of trials per cell (combination of parameter values); overrides the config
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    /// The random seed; overrides the config
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Override a parameter or an agent's setting with a TOML value or a plain word, such as
    /// size=[8,16] or astar.node_cap=100
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Delete the config's stored results first
    #[arg(long)]
    pub fresh: bool,
    /// Reuse stored results of your programs and agents without checking that they are still valid
    #[arg(long, conflicts_with = "fresh")]
    pub reuse: bool,
    /// Replace files in the run folder that you wrote or edited, and let --fresh delete another
    /// config's results
    #[arg(long)]
    pub force: bool,
    /// Show what would be run, without running it
    #[arg(long)]
    pub dry_run: bool,
    /// Use no CPU-specific instructions for games that are simulated in bulk; the results are the
    /// same
    #[arg(long)]
    pub portable: bool,
    /// Save the standard error of external agents and simulations to logs/ in the run folder
    #[arg(long)]
    pub logs: bool,
    /// Exit with status 3 unless every claim and check is supported, and every sequential test
    /// (SPRT) passes
    #[arg(long)]
    pub check: bool,
}

/// Parses a whole number from 1 to `max`. Accepts `1_000_000` and `1e6`, as a config does.
pub fn parse_count(text: &str, max: f64) -> Option<u64> {
    let count = text.replace('_', "").parse::<f64>().ok()?;
    (count.fract() == 0.0 && (1.0..=max).contains(&count)).then_some(count as u64)
}

fn parse_trials(text: &str) -> Result<u64, String> {
    parse_count(text, MAX_TRIALS as f64)
        .ok_or_else(|| format!("give a whole number from 1 to {MAX_TRIALS}"))
}

impl RunFlags {
    pub fn overrides(&self) -> Overrides<'_> {
        Overrides {
            trials: self.trials,
            seed: self.seed,
            sets: &self.set,
            portable: self.portable,
            out: Some(&self.out),
            logs: self.logs,
        }
    }

    pub fn run_options(&self, shard: Option<Shard>) -> RunOptions {
        let Self {
            fresh,
            reuse,
            force,
            check,
            ..
        } = *self;
        RunOptions {
            jobs: self.jobs.map(usize::from),
            shard,
            fresh,
            reuse,
            force,
            check,
        }
    }
}

/// A valid config, and a folder that may take its results.
pub struct Job {
    pub name: String,
    pub config: PathBuf,
    pub folder: RunFolder,
    pub plan: Plan,
}

impl Job {
    /// Reads and checks the config, and checks that its run folder is free to use. Writes nothing.
    pub fn load(config: &Path, flags: &RunFlags, registry: &Registry) -> Result<Self> {
        let plan = config::load(config, registry, &flags.overrides())?;
        let name = config
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if name.trim_matches('.').is_empty() {
            return Err(Error::new(format!(
                "{} has no name to give its run folder; rename it",
                config.display()
            )));
        }
        let folder = RunFolder::new(flags.out.join(&name));
        check_folder(&plan, &folder, flags.run_options(None))?;
        if !flags.force {
            report::check_folder_is_free(&folder, &plan.study)?;
        }
        config::show_warnings(&plan, config);
        Ok(Self {
            name,
            config: config.to_owned(),
            folder,
            plan,
        })
    }

    /// Warns if the run created a file that its own command names. The file then counts as an input,
    /// so the results just stored cannot be reused.
    pub fn warn_of_new_inputs(&self, flags: &RunFlags, registry: &Registry) {
        if !self.plan.starts_children() {
            return;
        }
        let Ok(new_plan) = config::load(&self.config, registry, &flags.overrides()) else {
            return;
        };
        let files = self.plan.files();
        let before = files.watched();
        let now = new_plan.files().watched();
        if let Some(path) = now.keys().find(|path| !before.contains_key(*path)) {
            warn_of_change(&files.name(path));
        }
    }

    /// Prints the line that opens a run: its name, kind and size.
    pub fn announce(&self) {
        let study = &self.plan.study;
        let qualifier = if study.stop.is_some() { " at most" } else { "" };
        outln!(
            "{}: {}, {}{qualifier}",
            self.name,
            study.kind,
            study.extent()
        );
    }
}
