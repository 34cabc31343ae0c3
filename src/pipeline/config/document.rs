//! Reading a config's top-level keys, and the command line's `--set`, into a design.

use std::path::{Path, PathBuf};

use super::toml_tree::{Exponents, parse_flag};
use crate::model::spec::{Kind, Value};
use crate::pipeline::nodes::{Checked, Node, NodeContent, Place, select};
use crate::pipeline::plan::{Design, KEYS};
use crate::support::error::{position, unknown};

/// The value of a top-level key, in any letter case.
pub fn get<'a>(root: &'a Node, key: &str) -> Option<&'a Node> {
    let entries = root.entries().ok()?;
    let index = position(key, entries.iter().map(|entry| entry.key.as_str()))?;
    Some(&entries[index].node)
}

/// The value of `kind`, which decides what else a config may hold.
pub fn kind_node(root: &Node) -> Checked<&Node> {
    if let Some(kind) = get(root, "kind") {
        return Ok(kind);
    }
    let misspelled = root
        .entries()?
        .iter()
        .find(|entry| strsim::osa_distance(&entry.key, "kind") == 1);
    Err(match misspelled {
        Some(entry) => entry.place.fault(unknown("key", &entry.key, KEYS)),
        None => Place::START
            .fault("a config needs a `kind` above its tables; `ludometer list` shows the kinds"),
    })
}

/// Returns `design` with the config's top-level keys in place of its own values.
pub fn read(root: &Node, kind: &Kind, mut design: Design) -> Checked<Design> {
    let entries = root.entries()?;
    if let Some(misplaced) = entries
        .iter()
        .find(|entry| kind.params.iter().any(|param| param.name == entry.key))
    {
        return Err(misplaced.place.fault(format!(
            "`{}` is a parameter; move it under [params]",
            misplaced.key
        )));
    }
    let mut keys = KEYS.to_vec();
    keys.extend(kind.config_keys);
    for (&key, node) in keys.iter().zip(select(entries, "key", &keys)?) {
        let Some(node) = node else { continue };
        match key {
            "kind" | "frozen" => {}
            "title" => design.title = node.text()?.to_owned(),
            "seed" => design.seed = node.int(0..=i64::MAX)? as u64,
            "trials" => design.trials = Some(node.clone()),
            "rows" => design.rows = Some(node.flag()?),
            "params" if node.one_or_many().is_empty() => return Err(node.expected("a table")),
            "params" => design.grids = node.one_or_many().to_vec(),
            "agents" => design.agents = node.clone(),
            "claims" => design.claims = node.one_or_many().to_vec(),
            "checks" => design.checks = node.one_or_many().to_vec(),
            "charts" => design.charts = node.one_or_many().to_vec(),
            "replicates" => design.replicates = Some(node.clone()),
            "stop" => design.stop = Some(node.clone()),
            _ => design.kind_keys.put(key, node.clone()),
        }
    }
    Ok(design)
}

/// Applies one `KEY=VALUE` to every grid, or for `AGENT.KEY=VALUE` to that agent.
pub fn set(design: &mut Design, assignment: &str, kind: &Kind) -> Checked<()> {
    let place = Place::Flag(format!("--set {assignment}"));
    let (key, value) = assignment
        .split_once('=')
        .ok_or_else(|| place.fault("write it as KEY=VALUE"))?;
    let key = key.trim();
    let node = parse_flag(value.trim(), &place, exponents(kind));
    if ["seed", "trials"].contains(&key) {
        return Err(place.fault(format!("`{key}` cannot be changed with --set; use --{key}")));
    }
    for item in node.one_or_many() {
        if let NodeContent::Value(Value::Text(text)) = &item.item {
            design.flag_texts.push(text.clone());
        }
    }
    design.is_overridden = true;
    // A command's parameters may have any names, with dots too.
    let has_agents = kind.params.iter().any(|param| param.names_an_agent());
    match key.rsplit_once('.') {
        Some((agent, setting)) if has_agents || !kind.runs_user_code => {
            design.put_setting(agent, setting, node)
        }
        _ => design.put_param(key, &node),
    }
    Ok(())
}

/// How a config of this kind reads a number such as `1e3`.
pub fn exponents(kind: &Kind) -> Exponents {
    if kind.runs_user_code {
        Exponents::Whole
    } else {
        Exponents::Float
    }
}

/// The folder that a config's relative paths start from.
pub fn folder_of(config: &Path) -> PathBuf {
    config
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(".".as_ref())
        .into()
}
