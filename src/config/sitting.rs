//! The parameters and agents of one game in the terminal, read as a config's are.

use std::path::Path;
use std::rc::Rc;

use super::cells::Context;
use super::document::{Document, kind_node};
use super::node::{Checked, Item, Node, Place, pick, position};
use super::{agents, folder_of, grid};
use crate::arena::{PlaySetup, Playable, Seat};
use crate::console::note;
use crate::error::Result;
use crate::experiment::{Files, RegisteredAgent};
use crate::input;
use crate::spec::{Value, Values};
use std::sync::Arc;

/// `seats` are "human" or agents' names. Of any sweep in the config, the first value is taken.
pub fn sitting(
    playable: &Playable,
    known: &[Arc<RegisteredAgent>],
    config: Option<&Path>,
    seats: &[&str],
    sets: &[String],
    seed: u64,
) -> Result<PlaySetup> {
    let text = config.map(input::read_text).transpose()?.unwrap_or_default();
    let path = config.unwrap_or(Path::new("."));
    let folder = folder_of(path)?;
    let read = || -> Checked<PlaySetup> {
        let kind = playable.kind.clone();
        let root = Node::parse_document(&text)?;
        if let Ok(named) = kind_node(&root)
            && !named.text()?.eq_ignore_ascii_case(&kind.name)
        {
            return Err(named
                .place
                .fault(format!("to play {}, give a config of {}", playable.name, kind.name)));
        }
        let mut document = Document::new(&root, &kind)?;
        for assignment in sets {
            for assignment in qualified(assignment, known, seats) {
                document.set(&assignment, &kind)?;
            }
        }
        let files = Rc::new(Files::new(folder, None, document.typed.clone()));
        let agents = agents::read(&kind, known, &document.agents, &files)?;
        let points = grid::points(&kind.params, &document.grids, &agents)?;
        if points.len() > 1 {
            note!("The config is a sweep; playing with the first value of each list.");
        }
        let names: Vec<&str> =
            agents.iter().map(|agent| agent.name.as_str()).chain(["human"]).collect();
        let seat = |&name: &&str| {
            let node = Node {
                place: Place::Flag("SEAT".into()),
                item: Item::Value(Value::Text(name.into())),
            };
            let Some(agent) = agents.get(pick(&node, "agent", &names)?) else {
                return Ok(Seat::Human);
            };
            let mut chosen = Values::default();
            for (setting, levels) in &agent.sweeps {
                chosen.push(agent.column(setting), levels[0].value.clone());
            }
            Ok(Seat::Agent(agent.spec(&chosen)))
        };
        let seats = seats.iter().map(seat).collect::<Checked<_>>()?;
        let context = Context {
            params: &kind.params,
            agents: &agents,
            program: None,
            is_parallel_program: false,
            files,
            seed,
            portable: false,
        };
        Ok(PlaySetup { cell: context.cell(&points[0]), seats, seed })
    };
    read().map_err(|fault| fault.locate(path, &text))
}

/// A bare `depth=8` is meant for each seated agent that has such a setting.
fn qualified(assignment: &str, known: &[Arc<RegisteredAgent>], seats: &[&str]) -> Vec<String> {
    let key = assignment.split('=').next().unwrap_or_default().trim();
    let takers = known.iter().filter(|agent| {
        position(&agent.name, seats.iter().copied()).is_some()
            && agent.settings.iter().any(|setting| setting.name == key)
    });
    let qualified: Vec<String> =
        takers.map(|agent| format!("{}.{assignment}", agent.name)).collect();
    if qualified.is_empty() { vec![assignment.to_owned()] } else { qualified }
}
