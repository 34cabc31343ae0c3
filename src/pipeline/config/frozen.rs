//! The `[frozen]` table, which ties a copy of a config to its folder and its inputs as they were.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::pipeline::nodes::{Checked, Node};
use crate::pipeline::plan::Plan;

const PREAMBLE: &str =
    "\n# Added by `ludometer submit`: where paths start, and what each input held.\n";

pub struct Frozen<'a> {
    pub folder: PathBuf,
    inputs: &'a [Node],
}

/// A plan's config as text that means the same from any folder, and refuses changed inputs.
pub fn freeze(plan: &Plan) -> String {
    let text = plan.study.source.as_ref().map_or("", |source| &source.text);
    let (folder, hashes) = (&plan.files().folder, plan.files().hashes());
    let quoted = |path: &Path| toml::Value::from(path.to_string_lossy().as_ref()).to_string();
    let inputs = hashes
        .iter()
        .map(|(path, hash)| format!("    [{}, \"{hash:032x}\"],\n", quoted(path)));
    let inputs: String = inputs.collect();
    format!(
        "{text}{PREAMBLE}[frozen]\nfolder = {}\ninputs = [\n{inputs}]\n",
        quoted(folder)
    )
}

/// The config as its author wrote it.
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

    pub fn check(&self, hashes: &BTreeMap<PathBuf, u128>) -> Checked<()> {
        for input in self.inputs {
            let [path, hash] = input.one_or_many() else {
                return Err(input.expected("a path and a hash"));
            };
            let now = hashes
                .get(Path::new(path.text()?))
                .map(|hash| format!("{hash:032x}"));
            if now.as_deref() != Some(hash.text()?) {
                let path = path.text()?;
                return Err(input.place.fault(format!(
                    "{path} has changed since this run was submitted; submit it again"
                )));
            }
        }
        Ok(())
    }
}
