//! What `run` and `submit` share: their flags, and a config tied to its run folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::value_parser;

use crate::config::{Overrides, Plan, Prepared};
use crate::console::{outln, warning};
use crate::error::{Error, Result};
use crate::registry::Registry;
use crate::run;
use crate::spec::MAX_TRIALS;
use crate::store::{Manifest, RunFolder};

const MAX_JOBS: i64 = 4_096;

#[derive(clap::Args)]
pub struct Flags {
    /// Where results go: each config to DIR/<its file stem>/
    #[arg(long, value_name = "DIR", default_value = "results")]
    pub out: PathBuf,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_JOBS))]
    pub jobs: Option<u16>,
    /// Trials for each cell, in place of the config's
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    /// The seed, in place of the config's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A parameter or an agent's setting, as TOML or a bare word: size=[8,16] or astar.node_cap=100
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Discard the config's stored results first
    #[arg(long)]
    pub fresh: bool,
    /// Show what would be done, and do none of it
    #[arg(long)]
    pub dry_run: bool,
    /// Use no CPU-specific instructions; the results are the same
    #[arg(long)]
    pub portable: bool,
    /// Exit with status 3 unless every claim is supported
    #[arg(long)]
    pub check: bool,
}

/// Takes `1_000_000` and `1e6`, as a config does.
fn parse_trials(text: &str) -> Result<u64, String> {
    let trials = text.replace('_', "").parse::<f64>().ok();
    let trials =
        trials.filter(|trials| trials.fract() == 0.0 && (1.0..=MAX_TRIALS as f64).contains(trials));
    trials
        .map(|trials| trials as u64)
        .ok_or_else(|| format!("give a whole number from 1 to {MAX_TRIALS}"))
}

impl Flags {
    pub fn overrides(&self) -> Overrides<'_> {
        Overrides {
            trials: self.trials,
            seed: self.seed,
            sets: &self.set,
            portable: self.portable,
            out: Some(&self.out),
        }
    }

    pub fn start_threads(&self) -> Result<()> {
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, usize::from))
            .build_global()?)
    }
}

/// A valid config, and a folder that may take its results.
pub struct Job {
    pub name: String,
    pub folder: RunFolder,
    pub manifest: Manifest,
    pub cells: Vec<Prepared>,
    pub is_serial: bool,
    /// The config as `submit` stores it.
    pub frozen: String,
    inputs: BTreeMap<PathBuf, u128>,
    earlier: Option<Manifest>,
}

impl Job {
    /// Writes nothing.
    pub fn load(config: &Path, flags: &Flags, registry: &Registry) -> Result<Self> {
        let plan = Plan::load(config, registry, &flags.overrides())?;
        let name = config.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if name.trim_matches('.').is_empty() {
            return Err(Error::new(format!(
                "{} has no name to give its run folder; rename it",
                config.display()
            )));
        }
        let folder = RunFolder::new(flags.out.join(&name));
        let earlier = folder.manifest()?.filter(|_| !flags.fresh);
        if let Some(earlier) =
            earlier.as_ref().filter(|earlier| earlier.study.kind != plan.study.kind)
        {
            return Err(Error::new(format!(
                "{} holds results of {}, not {}; rename the config, choose another --out, or discard them with --fresh",
                folder.path.display(),
                earlier.study.kind,
                plan.study.kind
            )));
        }
        plan.doubts.iter().for_each(|doubt| warning!("{}: {doubt}", config.display()));
        let (frozen, inputs) = (plan.frozen(), plan.inputs());
        let Plan { study, cells, is_serial, .. } = plan;
        Ok(Self {
            name,
            folder,
            manifest: Manifest::new(study),
            cells,
            is_serial,
            frozen,
            inputs,
            earlier,
        })
    }

    /// A program that writes to a file among its arguments disowns its own results.
    pub fn warn_of_changed_inputs(&self, config: &Path, flags: &Flags, registry: &Registry) {
        let now = Plan::load(config, registry, &flags.overrides())
            .map(|plan| plan.inputs())
            .unwrap_or_default();
        if let Some((path, _)) =
            now.iter().find(|&(path, hash)| self.inputs.get(path) != Some(hash))
        {
            warning!(
                "{} changed during the run, so these results will not be reused or merged with other shards; \
                 keep files that the program writes out of its arguments and `inputs`",
                path.display()
            );
        }
    }

    pub fn announce(&self) {
        let study = &self.manifest.study;
        outln!("{}: {}, {}", self.name, study.kind, study.extent());
    }

    /// Stores the manifest, after which `report` works whatever becomes of the trials.
    pub fn open(&mut self, fresh: bool) -> Result<()> {
        run::add_theory(&mut self.manifest, &self.cells, self.earlier.take())?;
        let publisher = self.folder.publisher()?;
        if fresh {
            publisher.discard()?;
        }
        publisher.write_manifest(&self.manifest)
    }
}
