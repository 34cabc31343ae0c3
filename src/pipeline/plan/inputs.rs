//! The files and folders that a config's `inputs` name in one cell.

use super::placeholders::fill;
use crate::model::experiment::Files;
use crate::model::spec::Values;
use crate::pipeline::fingerprint::Fingerprint;
use crate::pipeline::nodes::{Checked, Node};

/// The search for files that are named by `{trial}` stops at this trial.
pub const MAX_TRIALS_WITH_OWN_FILES: u64 = 100_000;

/// Whether an item of `inputs` has placeholders. A file may have braces in its own name.
pub fn has_placeholders(path: &str, files: &Files) -> bool {
    path.contains(['{', '}']) && !files.folder.join(path).exists()
}

/// The hashes of what `inputs` name, once `values` are in their placeholders.
pub fn fingerprint(inputs: &[Node], values: &Values, files: &Files) -> Checked<Fingerprint> {
    let mut fingerprint = Fingerprint::default();
    for input in inputs {
        for path in paths(input, values, files)? {
            fingerprint.add_file(path.as_ref(), &input.place, files)?;
        }
    }
    Ok(fingerprint)
}

/// The paths that one item of `inputs` names in a cell. With `{trial}`, there is one for each
/// trial, up to the first whose file is missing.
fn paths(input: &Node, values: &Values, files: &Files) -> Checked<Vec<String>> {
    let name = input.text()?;
    let place = &input.place;
    if !has_placeholders(name, files) {
        return Ok(vec![name.to_owned()]);
    }
    if name.contains("{seed}") && values.find("seed").is_none() {
        return Err(place.fault(
            "`inputs` cannot depend on {seed}; name the folder that holds the files instead",
        ));
    }
    let path = |trial| fill(name, values, 0, trial).map_err(|error| place.fault(error));
    let mut paths = vec![path(1)?];
    for trial in 2..=MAX_TRIALS_WITH_OWN_FILES {
        let next = path(trial)?;
        if next == paths[0] || !files.folder.join(&next).exists() {
            break;
        }
        paths.push(next);
    }
    Ok(paths)
}
