//! Stores what a search measured as an ordinary run folder, with the config that would repeat it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::config_text;
use super::method::SearchOutcome;
use super::search::SizeSearch;
use crate::pipeline::config::{self, Overrides};
use crate::pipeline::registry::Registry;
use crate::pipeline::run::store_probes;
use crate::pipeline::store::RunFolder;
use crate::support::atomic_write::write_atomically;
use crate::support::error::{Error, Result};
use crate::support::privacy::Redactor;

const MAX_NAME_LETTERS: usize = 40;

/// Makes a new run folder in `out`, and returns the path of the config in it.
pub fn save(
    search: &SizeSearch,
    outcome: &SearchOutcome,
    out: &Path,
    registry: &Registry,
) -> Result<PathBuf> {
    let request = search.request;
    let text = config_text::config(search, outcome);
    let redactor = Redactor::new(Some(&request.folder), [text.as_str()]);
    let name = create_numbered_folder(out, &folder_name(&request.command, &redactor))?;
    let folder = RunFolder::new(out.join(&name));
    let config_path = folder.path.join(format!("{name}.toml"));
    let frozen = config_text::frozen_table(request, &folder.path);
    let shared_text = redactor.redact_runnable(&text) + &frozen;
    write_atomically(&config_path, |file| file.write_all(shared_text.as_bytes()))?;

    // The plan is read from the config, so that `run` gives its cells the same ids.
    let plan = config::parse(
        &(text + &frozen),
        &config_path,
        registry,
        &Overrides::default(),
    )?;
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

/// A name made from the files in a command, such as `growth-python3-sort`.
fn folder_name(command: &[String], redactor: &Redactor) -> String {
    let mut name = "growth".to_owned();
    for word in command {
        if redactor.holds_secret(word) {
            continue;
        }
        let word = redactor.redact(word);
        if word.starts_with('-') || word.contains(['{', ' ']) {
            continue;
        }
        let stem = Path::new(&word)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        for part in stem.split(|letter: char| !letter.is_alphanumeric()) {
            if !part.is_empty() {
                name += &format!("-{part}");
            }
        }
    }
    name.chars().take(MAX_NAME_LETTERS).collect()
}

/// Creates a folder in `out` and returns its name, which is `stem` with a number if that is taken.
fn create_numbered_folder(out: &Path, stem: &str) -> Result<String> {
    fs::create_dir_all(out).map_err(Error::io("make", out))?;
    let mut name = stem.to_owned();
    let mut number = 1;
    loop {
        match fs::create_dir(out.join(&name)) {
            Ok(()) => return Ok(name),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                number += 1;
                name = format!("{stem}-{number}");
            }
            Err(error) => return Err(Error::io("write in", out)(error)),
        }
    }
}
