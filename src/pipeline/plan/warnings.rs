//! Warnings about things that a config may do, but that are usually mistakes.

use super::agents::ConfiguredAgent;
use super::cells::CellMaker;
use super::outside::PROGRAM_KEYS;
use crate::model::experiment::{AgentSource, Protocol};
use crate::model::spec::{Factor, Study, Value};
use crate::pipeline::extension::Setup;

/// The warnings for a study. If `--set` has changed the sweep (`is_overridden`), an agent that never
/// plays is to be expected.
pub fn find(study: &Study, maker: &CellMaker, setup: &Setup, is_overridden: bool) -> Vec<String> {
    let mut warnings = Vec::new();
    for agent in maker.agents.iter().filter(|agent| agent.is_external()) {
        if !is_overridden && !is_a_base(agent, maker) && !plays(agent, study) {
            let place = match setup.entrants_key {
                Some(key) => format!("among the `{key}`"),
                None => "under [params]".to_owned(),
            };
            warnings.push(format!(
                "agent {:?} is defined but never plays; name it {place}",
                agent.name
            ));
        }
        if !agent.source.is_program() {
            continue;
        }
        for setting in agent.settings.iter().filter(|setting| !setting.is_clock) {
            warnings.extend(unsent_setting(agent, &setting.name));
            warnings.extend(misspelled_key(agent, &setting.name));
        }
    }
    let program = maker.program.as_ref();
    for Factor { name, .. } in &study.factors {
        if program.is_some_and(|program| !program.takes(name)) {
            warnings.push(format!(
                "the command has no {{{name}}}, so `{name}` never reaches the program"
            ));
        }
    }
    warnings
}

fn plays(agent: &ConfiguredAgent, study: &Study) -> bool {
    let name = Value::Text(agent.name.clone());
    let mut values = study.cells.iter().flat_map(|cell| cell.values.present());
    values.any(|(_, value)| *value == name)
}

/// A warning if the agent gets its settings through `setup` commands, and none of them has `setting`.
fn unsent_setting(agent: &ConfiguredAgent, setting: &str) -> Option<String> {
    let AgentSource::Program(_, Protocol::Registered { protocol, setup }) = &agent.source else {
        return None;
    };
    let placeholder = format!("{{{setting}}}");
    if setup.iter().any(|command| command.contains(&placeholder)) {
        return None;
    }
    Some(format!(
        "{setting:?} never reaches agent {:?}; over {}, put {placeholder} in a command of its `setup`",
        agent.name, protocol.title
    ))
}

/// A warning if `setting` is one edit away from a key that ludometer itself reads.
fn misspelled_key(agent: &ConfiguredAgent, setting: &str) -> Option<String> {
    let key = PROGRAM_KEYS
        .iter()
        .find(|key| strsim::osa_distance(setting, key) == 1)?;
    Some(format!(
        "{setting:?} is passed to agent {:?} as a setting; did you mean {key:?}?",
        agent.name
    ))
}

/// Whether another agent runs the same program as `agent`, as it does if `agent` is its `base`.
fn is_a_base(agent: &ConfiguredAgent, maker: &CellMaker) -> bool {
    maker
        .agents
        .iter()
        .any(|other| other.name != agent.name && other.fingerprint == agent.fingerprint)
}
