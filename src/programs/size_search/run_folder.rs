//! Stores what a search measured as an ordinary run folder, with the config that would repeat it.

use std::path::{Path, PathBuf};

use super::config_text;
use super::method::SearchOutcome;
use super::search::SizeSearch;
use crate::pipeline::registry::Registry;
use crate::pipeline::run::store_probes;
use crate::programs::growth_folder::GrowthFolder;
use crate::support::error::Result;

/// Makes a new run folder in `out`, and returns the path of the config in it.
pub fn save(
    search: &SizeSearch,
    outcome: &SearchOutcome,
    out: &Path,
    registry: &Registry,
) -> Result<PathBuf> {
    let request = search.request;
    let text = config_text::config(search, outcome);
    let GrowthFolder {
        folder,
        config_path,
        plan,
    } = GrowthFolder::create(out, &request.command, &text, &request.folder, registry)?;
    let sweep = &outcome.sweep;
    let mut probes = Vec::new();
    for (cell, &n) in plan.study.cells.keys().zip(&sweep.sizes) {
        for probe in search.timed_trials(sweep, n) {
            probes.push((cell, probe));
        }
        for &counter in &sweep.counters {
            probes.push((cell, &search.counted[&(n, counter)]));
        }
    }
    store_probes(&plan, &folder, &probes, &[])?;
    Ok(config_path)
}
