//! Reads the parameters and agents of one game in the terminal, by the same rules as a config's.

use std::path::Path;
use std::sync::Arc;

use super::{document, toml_tree};
use crate::model::experiment::{PlaySetup, Playable, RegisteredAgent, Roster};
use crate::pipeline::nodes::Checked;
use crate::pipeline::plan::{self, Design};
use crate::support::error::{Result, position};
use crate::support::input;

/// Sets up one game from an optional config and the `--set` options. The flag says whether a sweep
/// was cut down to its first value.
pub fn play_setup(
    playable: &Playable,
    roster: &Roster,
    config: Option<&Path>,
    seats: &[&str],
    sets: &[String],
    seed: u64,
) -> Result<(PlaySetup, bool)> {
    let text = config
        .map(input::read_text)
        .transpose()?
        .unwrap_or_default();
    let setup = read_design(&text, config, playable, roster, seats, sets)
        .and_then(|design| plan::seat(&design.seed(seed), &playable.kind, roster, seats));
    setup.map_err(|fault| match config {
        Some(path) => fault.locate(path, &text),
        None => fault.into_error(),
    })
}

/// The design that a config's `text` and the `--set` options give. The text may be empty.
fn read_design(
    text: &str,
    config: Option<&Path>,
    playable: &Playable,
    roster: &Roster,
    seats: &[&str],
    sets: &[String],
) -> Checked<Design> {
    let kind = &playable.kind;
    let root = toml_tree::parse_document(text, document::exponents(kind))?;
    if let Some(named) = document::get(&root, "kind")
        && !named.text()?.eq_ignore_ascii_case(&kind.name)
    {
        return Err(named.place.fault(format!(
            "to play {}, give a config whose kind is {}",
            playable.name, kind.name
        )));
    }
    let defaults = Design {
        folder: config.map_or(".".into(), document::folder_of),
        ..Design::new(&kind.name)
    };
    let mut design = document::read(&root, kind, defaults)?;
    for assignment in sets {
        for qualified in with_agent_names(assignment, &roster.agents, seats) {
            document::set(&mut design, &qualified, kind)?;
        }
    }
    Ok(design)
}

/// Expands a bare `depth=8` to `AGENT.depth=8` for each seated agent that has such a setting.
/// If none has, the assignment is returned as it is.
fn with_agent_names(
    assignment: &str,
    agents: &[Arc<RegisteredAgent>],
    seats: &[&str],
) -> Vec<String> {
    let key = assignment.split('=').next().unwrap_or_default().trim();
    let mut qualified = Vec::new();
    for agent in agents {
        let is_seated = position(&agent.name, seats.iter().copied()).is_some();
        if is_seated && agent.settings.iter().any(|setting| setting.name == key) {
            qualified.push(format!("{}.{assignment}", agent.name));
        }
    }
    if qualified.is_empty() {
        qualified.push(assignment.to_owned());
    }
    qualified
}
