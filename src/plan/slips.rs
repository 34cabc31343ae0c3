//! What is allowed in a config, but is more often a slip than meant.

use super::agents::PROGRAM_KEYS;
use super::cells::CellMaker;
use super::design::LATER_KEYS;
use crate::spec::{Factor, Study, Value};

/// Where `--set` has changed the sweep, an idle agent is to be expected.
pub fn find(study: &Study, maker: &CellMaker, is_overridden: bool) -> Vec<String> {
    let (mut slips, program) = (Vec::new(), maker.program.as_ref());
    for agent in maker.agents.iter().filter(|agent| agent.is_external()) {
        let name = &agent.name;
        let seated = Some(Value::Text(name.clone()));
        if !is_overridden && !study.cells.iter().any(|cell| cell.values.contains(&seated)) {
            slips
                .push(format!("agent {name:?} is defined but never plays; name it under [params]"));
        }
        for setting in agent.settings.iter().map(|setting| &setting.name) {
            if let Some(key) =
                PROGRAM_KEYS.iter().find(|key| strsim::osa_distance(setting, key) == 1)
            {
                slips.push(format!(
                    "{setting:?} is passed to agent {name:?} as a setting; did you mean {key:?}?"
                ));
            }
        }
    }
    let unused = study
        .factors
        .iter()
        .filter(|factor| program.is_some_and(|program| !program.takes(&factor.name)));
    slips.extend(unused.map(|Factor { name, .. }| match LATER_KEYS.contains(&name.as_str()) {
        true => format!("`{name}` does nothing under [params]; move it above that table"),
        false => format!("the command has no {{{name}}}, so `{name}` never reaches the program"),
    }));
    slips
}
