//! Refusing a shared or saved config whose secrets are still masked, since its trials would fail.

use crate::pipeline::nodes::{Checked, Node, NodeContent};
use crate::pipeline::plan::Design;
use crate::support::privacy::{MASK, has_masked_secret};

/// The error for a mask that stands where a secret belongs.
pub const MESSAGE: &str =
    "a secret was masked when this config was saved; put it back in place of ***";

/// Refuses a mask in a secret's place among the design's commands, parameters and agents.
/// In a config that ludometer has saved, an argument that is only a mask is refused too.
pub fn refuse(design: &Design, is_saved: bool) -> Checked<()> {
    check("", &design.kind_keys, is_saved)?;
    for table in design.grids.iter().chain([&design.agents]) {
        check("", table, false)?;
    }
    Ok(())
}

/// Checks `node`, which is the value of `key`, and everything in it.
fn check(key: &str, node: &Node, refuses_bare_masks: bool) -> Checked<()> {
    if let NodeContent::Table(entries) = &node.item {
        for entry in entries {
            check(&entry.key, &entry.node, refuses_bare_masks)?;
        }
        return Ok(());
    }
    // A word may be a secret because of the flags before it.
    let mut words = Vec::new();
    for item in node.one_or_many() {
        let Ok(word) = item.text() else { continue };
        words.push(word);
        if !word.contains(MASK) {
            continue;
        }
        if refuses_bare_masks && word == MASK || has_masked_secret(&format!("{key} = {words:?}")) {
            return Err(item.place.fault(MESSAGE));
        }
    }
    Ok(())
}
