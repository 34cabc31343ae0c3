//! The `[frozen]` table, which ties a copy of a config to its original folder and to the contents
//! of its inputs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::pipeline::nodes::{Checked, Node};
use crate::pipeline::plan::Plan;

const PREAMBLE: &str =
    "\n# Added by `ludometer submit`: where paths start, and what each input held.\n";

/// A config's `[frozen]` table.
pub struct Frozen<'a> {
    /// The folder that the config's paths start from, absolute or relative to the config.
    pub folder: PathBuf,
    /// A list of a path and a hash for each input.
    inputs: &'a [Node],
}

/// The plan's config with a `[frozen]` table, so that it means the same from any folder and is
/// refused once an input has changed.
pub fn freeze(plan: &Plan) -> String {
    let text = plan.study.source.as_ref().map_or("", |source| &source.text);
    let folder = quoted(&plan.files().folder);
    let mut inputs = String::new();
    for (path, hash) in plan.files().hashes() {
        inputs += &format!("    [{}, \"{hash:032x}\"],\n", quoted(&path));
    }
    format!("{text}{PREAMBLE}[frozen]\nfolder = {folder}\ninputs = [\n{inputs}]\n")
}

/// A path as a TOML string.
fn quoted(path: &Path) -> String {
    toml::Value::from(path.to_string_lossy().as_ref()).to_string()
}

/// The config's text without the table that [`freeze`] added.
pub fn original(text: &str) -> &str {
    text.rsplit_once(PREAMBLE)
        .map_or(text, |(original, _)| original)
}

impl<'a> Frozen<'a> {
    pub fn read(table: &'a Node) -> Checked<Self> {
        let [folder, inputs] = table.fields("key", ["folder", "inputs"])?;
        Ok(Self {
            folder: table.needs("folder", folder)?.text()?.into(),
            inputs: inputs.map_or(&[], Node::one_or_many),
        })
    }

    /// Refuses the config if an input's hash differs from its current one in `hashes`.
    pub fn check(&self, hashes: &BTreeMap<PathBuf, u128>) -> Checked<()> {
        for input in self.inputs {
            let [path, hash] = input.one_or_many() else {
                return Err(input.expected("a path and a hash"));
            };
            let current_hash = hashes
                .get(Path::new(path.text()?))
                .map(|hash| format!("{hash:032x}"));
            if current_hash.as_deref() != Some(hash.text()?) {
                let path = path.text()?;
                return Err(input.place.fault(format!(
                    "{path} has changed since this run was submitted; submit it again"
                )));
            }
        }
        Ok(())
    }
}
