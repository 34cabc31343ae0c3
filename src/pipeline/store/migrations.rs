//! Upgrading the `manifest.json` of an earlier format, one format at a time.

use serde_json::{Value, json};

/// Upgrades a manifest of the given `format` to the latest. Returns `None` if it is malformed.
pub fn upgrade(manifest: &mut Value, format: u64) -> Option<()> {
    let config = manifest.get_mut("config")?;
    if format < 2 {
        format_1_to_2(config)?;
    }
    if format < 3 {
        format_2_to_3(config)?;
    }
    Some(())
}

/// Format 1 had one count of trials for all cells, and claims about one size only.
fn format_1_to_2(config: &mut Value) -> Option<()> {
    let trials = config.get("trials")?.clone();
    for cell in config.get_mut("cells")?.as_array_mut()? {
        cell.as_object_mut()?
            .insert("trials".into(), trials.clone());
    }
    for claim in config.get_mut("claims")?.as_array_mut()? {
        let claim = claim.as_object_mut()?;
        let size = claim.remove("over")?;
        claim.insert("over".into(), json!([[size, null]]));
        claim.insert("is_of_max".into(), json!(false));
    }
    Some(())
}

/// Format 2 did not store the bounds of a metric. Only the counts of a match had any.
fn format_2_to_3(config: &mut Value) -> Option<()> {
    for metric in config.get_mut("metrics")?.as_array_mut()? {
        let metric = metric.as_object_mut()?;
        if metric.get("unit")? == "games of 2" {
            metric.insert("min".into(), json!(0.0));
            metric.insert("max".into(), json!(2.0));
        }
    }
    Some(())
}
