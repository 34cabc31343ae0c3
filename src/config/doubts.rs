//! What is allowed in a config, but is more often a slip than meant.

use super::agents::{Agent, PROGRAM_KEYS};
use super::command::Program;
use crate::spec::{Study, Value};

/// Where `--set` has changed the sweep, an idle agent is to be expected.
pub fn doubts(
    study: &Study,
    agents: &[Agent],
    program: Option<&Program>,
    is_overridden: bool,
) -> Vec<String> {
    let mut doubts = Vec::new();
    for agent in agents.iter().filter(|agent| agent.is_external()) {
        let name = &agent.name;
        let seated = Some(Value::Text(name.clone()));
        if !is_overridden && !study.cells.iter().any(|cell| cell.values.contains(&seated)) {
            doubts
                .push(format!("agent {name:?} is defined but never plays; name it under [params]"));
        }
        for (setting, _) in &agent.sweeps {
            if let Some(key) =
                PROGRAM_KEYS.iter().find(|key| strsim::osa_distance(setting, key) == 1)
            {
                doubts.push(format!(
                    "{setting:?} is passed to agent {name:?} as a setting; did you mean {key:?}?"
                ));
            }
        }
    }
    let unused = study
        .factors
        .iter()
        .filter(|factor| program.is_some_and(|program| !program.takes(&factor.name)));
    doubts.extend(unused.map(|factor| {
        format!("the command has no {{{0}}}, so `{0}` never reaches the program", factor.name)
    }));
    doubts
}
