//! The parameters and agents of one game in the terminal, read as a config's are.

use std::path::Path;
use std::sync::Arc;

use super::{document, toml_tree};
use crate::model::experiment::{PlaySetup, Playable, RegisteredAgent, Roster};
use crate::pipeline::nodes::Checked;
use crate::pipeline::plan::{self, Design};
use crate::support::error::{Result, position};
use crate::support::input;

/// As [`plan::seat`], from a config if there is one, and from `--set`.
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
    let kind = &playable.kind;
    let read = || -> Checked<_> {
        let root = toml_tree::parse_document(&text, document::exponents(kind))?;
        if let Some(named) = document::get(&root, "kind")
            && !named.text()?.eq_ignore_ascii_case(&kind.name)
        {
            return Err(named.place.fault(format!(
                "to play {}, give a config of {}",
                playable.name, kind.name
            )));
        }
        let folder = config.map_or(".".into(), document::folder_of);
        let mut design = document::read(
            &root,
            kind,
            Design {
                folder,
                ..Design::new(&kind.name)
            },
        )?;
        for assignment in sets
            .iter()
            .flat_map(|assignment| qualified(assignment, &roster.agents, seats))
        {
            document::set(&mut design, &assignment, kind)?;
        }
        plan::seat(&design.seed(seed), kind, roster, seats)
    };
    read().map_err(|fault| match config {
        Some(path) => fault.locate(path, &text),
        None => fault.into_error(),
    })
}

/// A bare `depth=8` is meant for each seated agent that has such a setting.
fn qualified(assignment: &str, known: &[Arc<RegisteredAgent>], seats: &[&str]) -> Vec<String> {
    let key = assignment.split('=').next().unwrap_or_default().trim();
    let takers = known.iter().filter(|agent| {
        position(&agent.name, seats.iter().copied()).is_some()
            && agent.settings.iter().any(|setting| setting.name == key)
    });
    let qualified: Vec<String> = takers
        .map(|agent| format!("{}.{assignment}", agent.name))
        .collect();
    if qualified.is_empty() {
        vec![assignment.to_owned()]
    } else {
        qualified
    }
}
