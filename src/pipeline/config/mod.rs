//! Reading a config file into a plan, with errors that point into the file.

mod document;
mod frozen;
mod masked_secrets;
mod play;
#[cfg(test)]
mod tests;
mod toml_tree;

use std::path::Path;

use crate::model::spec::Source;
use crate::pipeline::nodes::{Checked, Node, Place};
use crate::pipeline::plan::{Design, Plan};
use crate::pipeline::registry::Registry;
use crate::support::error::Result;
use crate::support::input;
use crate::support::warnings::warning;
use frozen::Frozen;
pub use frozen::freeze;
pub use play::play_setup;
use toml_tree::Exponents;

/// The command-line options that affect how a config is read.
#[derive(Default)]
pub struct Overrides<'a> {
    pub trials: Option<u64>,
    pub seed: Option<u64>,
    /// The `KEY=VALUE` of each `--set`.
    pub sets: &'a [String],
    /// Whether CPU-specific instructions are forbidden.
    pub portable: bool,
    /// The folder that holds run folders.
    pub out: Option<&'a Path>,
    /// Whether agents' standard error is kept in the run folder.
    pub logs: bool,
}

impl Plan {
    /// Reads a config file and checks every cell of it. Its paths start from its own folder.
    ///
    /// ```
    /// # use ludometer::{Plan, Registry};
    /// let plan = Plan::load("experiments/hex-advantage.toml", &Registry::builtin())?;
    /// assert!(plan.cell_count() > 1);
    /// # Ok::<(), ludometer::Error>(())
    /// ```
    pub fn load(config: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        let plan = load(config.as_ref(), registry, &Overrides::default())?;
        show_warnings(&plan, config.as_ref());
        Ok(plan)
    }
}

/// Reads the config at `path` into a plan, without printing its warnings.
pub fn load(path: &Path, registry: &Registry, overrides: &Overrides) -> Result<Plan> {
    parse(&input::read_text(path)?, path, registry, overrides)
}

/// Rebuilds the plan of a stored run from its config and the current contents of its input files.
pub fn reload(source: &Source, seed: u64, registry: &Registry) -> Result<Plan> {
    let sets = source.flags.chunks(2).filter(|flag| flag[0] == "--set");
    let sets: Vec<String> = sets.filter_map(|flag| flag.get(1).cloned()).collect();
    let path = source
        .path()
        .unwrap_or_else(|| source.file_name.clone().into());
    // The stored text has its secrets masked, so the file is used instead if it has not changed.
    let unmasked = input::read_text(&path)
        .ok()
        .filter(|text| is_stored_as(text, source));
    // A trial's result does not depend on the number of trials, so one is enough.
    let overrides = Overrides {
        trials: Some(1),
        seed: Some(seed),
        sets: &sets,
        ..Overrides::default()
    };
    let text = unmasked.as_ref().unwrap_or(&source.text);
    read(text, &path, registry, &overrides, Masks::Allowed)
        .map_err(|fault| fault.locate(&path, text))
}

/// Whether redacting the config `text` gives the text that `stored` has.
fn is_stored_as(text: &str, stored: &Source) -> bool {
    let current = Source {
        text: text.to_owned(),
        ..stored.clone()
    };
    current.redactor().redact(text) == stored.text
}

/// Prints the plan's warnings, each after the path of its config.
pub fn show_warnings(plan: &Plan, path: &Path) {
    for message in &plan.warnings {
        warning!("{}: {message}", path.display());
    }
}

/// The plan of a config with this `text`, as if it had been read from `path`.
pub fn parse(text: &str, path: &Path, registry: &Registry, overrides: &Overrides) -> Result<Plan> {
    read(text, path, registry, overrides, Masks::Refused).map_err(|fault| fault.locate(path, text))
}

/// Whether a config may have masks in place of its secrets.
#[derive(PartialEq)]
enum Masks {
    /// The plan is for replaying stored games, which seldom needs a secret.
    Allowed,
    Refused,
}

fn read(
    text: &str,
    path: &Path,
    registry: &Registry,
    overrides: &Overrides,
    masks: Masks,
) -> Checked<Plan> {
    let root = toml_tree::parse_document(text, Exponents::Float)?;
    let frozen = document::get(&root, "frozen")
        .map(Frozen::read)
        .transpose()?;
    let mut folder = document::folder_of(path);
    if let Some(frozen) = &frozen {
        folder.push(&frozen.folder);
    }
    let stem = path.file_stem().unwrap_or_default();
    let source = Source {
        file_name: path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        text: frozen::original(text).to_owned(),
        flags: overrides.flags(),
        folder: std::path::absolute(&folder).ok(),
    };
    let logs = match overrides.out {
        Some(out) if overrides.logs => Some(out.join(stem).join("logs")),
        _ => None,
    };
    let defaults = Design {
        kind: document::kind_node(&root)?.clone(),
        folder,
        logs,
        out: overrides.out.map(Path::to_owned),
        portable: overrides.portable,
        source: Some(source),
        ..Design::new("").title(&stem.to_string_lossy())
    };
    let kind = &defaults.registered_kind(registry)?.kind;
    // The kind decides how numbers are read, so the text is parsed again now that it is known.
    let root = toml_tree::parse_document(text, document::exponents(kind))?;
    let mut design = document::read(&root, kind, defaults)?;
    for assignment in overrides.sets {
        document::set(&mut design, assignment, kind)?;
    }
    design.seed = overrides.seed.unwrap_or(design.seed);
    if let Some(trials) = overrides.trials {
        design.trials = Some(Node::value(
            trials as i64,
            &Place::Flag(format!("--trials {trials}")),
        ));
    }
    if masks == Masks::Refused {
        masked_secrets::refuse(&design, frozen.is_some())?;
    }
    let plan = Plan::resolve(&design, registry)?;
    if let Some(frozen) = frozen {
        frozen.check(&plan.files().hashes())?;
    }
    Ok(plan)
}

impl Overrides<'_> {
    /// The options that change results, as command-line arguments.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if let Some(trials) = self.trials {
            flags.extend(["--trials".to_owned(), trials.to_string()]);
        }
        if let Some(seed) = self.seed {
            flags.extend(["--seed".to_owned(), seed.to_string()]);
        }
        for assignment in self.sets {
            flags.extend(["--set".to_owned(), assignment.clone()]);
        }
        flags
    }
}
