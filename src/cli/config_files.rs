//! Turns the paths given to `run` into a list of config files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::support::error::{Error, Result};

/// The configs that `paths` name. A folder stands for the `*.toml` files directly in it.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut configs = Vec::new();
    for path in paths {
        if path.is_dir() {
            configs.extend(configs_in(path)?);
        } else {
            configs.push(path.clone());
        }
    }
    check_stems_differ(&configs)?;
    Ok(configs)
}

fn configs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).map_err(Error::io("read", folder))?;
    let mut configs: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| is_config(path))
        .collect();
    configs.sort();
    if configs.is_empty() {
        return Err(Error::new(format!(
            "{} contains no *.toml files; `ludometer init` writes example configs",
            folder.display()
        )));
    }
    Ok(configs)
}

fn is_config(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_hidden = name.as_encoded_bytes().starts_with(b".");
    let is_toml = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    is_toml && !is_hidden && path.is_file()
}

/// Fails if two configs would share a run folder, which is named after the file's stem.
fn check_stems_differ(configs: &[PathBuf]) -> Result<()> {
    let mut by_stem = HashMap::new();
    for config in configs {
        // Some file systems ignore letter case.
        let stem = config.file_stem().unwrap_or_default().to_ascii_lowercase();
        if let Some(earlier) = by_stem.insert(stem, config) {
            return Err(Error::new(format!(
                "{} and {} have the same name and would share a run folder; rename one",
                earlier.display(),
                config.display()
            )));
        }
    }
    Ok(())
}
