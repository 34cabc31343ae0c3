//! Warnings about things that a config may do, but that are usually mistakes.

use super::agents::ConfiguredAgent;
use super::cells::CellMaker;
use super::outside::PROGRAM_KEYS;
use crate::model::experiment::{AgentSource, Protocol};
use crate::model::spec::{Factor, Study, Value};
use crate::pipeline::extension::Setup;

/// Where `--set` has changed the sweep, an idle agent is to be expected.
pub fn find(study: &Study, maker: &CellMaker, setup: &Setup, is_overridden: bool) -> Vec<String> {
    let (mut warnings, program) = (Vec::new(), maker.program.as_ref());
    for agent in maker.agents.iter().filter(|agent| agent.is_external()) {
        let name = &agent.name;
        let seated = Some(Value::Text(name.clone()));
        if !is_overridden
            && !is_a_base(agent, maker)
            && !study.cells.iter().any(|cell| cell.values.contains(&seated))
        {
            let place = match setup.entrants_key {
                Some(key) => format!("among the `{key}`"),
                None => "under [params]".to_owned(),
            };
            warnings.push(format!(
                "agent {name:?} is defined but never plays; name it {place}"
            ));
        }
        for setting in agent.settings.iter().map(|setting| &setting.name) {
            if let AgentSource::Program(_, Protocol::Registered { protocol, setup }) = &agent.source
                && !setup
                    .iter()
                    .any(|command| command.contains(&format!("{{{setting}}}")))
            {
                warnings.push(format!(
                    "{setting:?} never reaches agent {name:?}; over {}, put {{{setting}}} in a command of its `setup`",
protocol.title
                ));
            }
            if let Some(key) = PROGRAM_KEYS
                .iter()
                .find(|key| strsim::osa_distance(setting, key) == 1)
            {
                warnings.push(format!(
                    "{setting:?} is passed to agent {name:?} as a setting; did you mean {key:?}?"
                ));
            }
        }
    }
    for Factor { name, .. } in &study.factors {
        if program.is_some_and(|program| !program.takes(name)) {
            warnings.push(format!(
                "the command has no {{{name}}}, so `{name}` never reaches the program"
            ));
        }
    }
    warnings
}

/// Whether another agent runs the same program, as one that has this for its `base` does.
fn is_a_base(agent: &ConfiguredAgent, maker: &CellMaker) -> bool {
    maker
        .agents
        .iter()
        .any(|other| other.name != agent.name && other.fingerprint == agent.fingerprint)
}
