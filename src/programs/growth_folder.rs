//! Makes the run folder of a `growth` command, with the config that would repeat it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::pipeline::config::{self, Overrides};
use crate::pipeline::plan::Plan;
use crate::pipeline::registry::Registry;
use crate::pipeline::store::RunFolder;
use crate::support::atomic_write::write_atomically;
use crate::support::error::{Error, Result};
use crate::support::privacy::{Redactor, relative_path};

const MAX_NAME_LETTERS: usize = 40;

/// A new run folder that holds only its config.
pub struct GrowthFolder {
    pub folder: RunFolder,
    pub config_path: PathBuf,
    /// The plan of the config, so that `run` gives its cells the same ids.
    pub plan: Plan,
}

impl GrowthFolder {
    /// Makes a folder in `out` that is named after `words`, and writes the config `text` in it. The
    /// config's paths start from `working_folder`.
    pub fn create(
        out: &Path,
        words: &[String],
        text: &str,
        working_folder: &Path,
        registry: &Registry,
    ) -> Result<Self> {
        let redactor = Redactor::new(Some(working_folder), [text]);
        let name = create_numbered_folder(out, &folder_name(words, &redactor))?;
        let folder = RunFolder::new(out.join(&name));
        let config_path = folder.path.join(format!("{name}.toml"));
        let frozen = frozen_table(working_folder, &folder.path);
        let shared_text = redactor.redact_runnable(text) + &frozen;
        write_atomically(&config_path, |file| file.write_all(shared_text.as_bytes()))?;
        let plan = config::parse(
            &format!("{text}{frozen}"),
            &config_path,
            registry,
            &Overrides::default(),
        )?;
        Ok(Self {
            folder,
            config_path,
            plan,
        })
    }
}

/// The lines that every config written by `growth` starts with.
pub fn config_start(kind: &str, title: &str) -> String {
    let mut text = "# Written by `ludometer growth`.\n".to_owned();
    text += &config_line("kind", kind);
    text += &config_line("title", title);
    text
}

/// A `[[claims]]` table about the sizes `over`. The caller may append more keys.
pub fn claim_table(
    metric: &str,
    over: impl Into<toml::Value>,
    claim: &str,
    advice: &str,
) -> String {
    let mut text = "[[claims]]\n".to_owned();
    text += &config_line("metric", metric);
    text += &config_line("over", over);
    text += &config_line("is", claim);
    text += &config_line("advice", advice);
    text
}

/// One line of a config.
pub fn config_line(key: &str, value: impl Into<toml::Value>) -> String {
    format!("{key} = {}\n", value.into())
}

/// The table that leads from the config, which is in the run folder, to where its paths start.
fn frozen_table(working_folder: &Path, run_folder: &Path) -> String {
    let folder = relative_path(working_folder, run_folder)
        .unwrap_or_else(|| working_folder.display().to_string());
    format!(
        "\n# The folder that relative paths start from.\n[frozen]\n{}",
        config_line("folder", folder)
    )
}

/// A name made from the files among `words`, such as `growth-python3-sort`.
fn folder_name(words: &[String], redactor: &Redactor) -> String {
    let mut name = "growth".to_owned();
    for word in words {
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
