//! What is allowed in a config, but is more often a slip than meant.

use super::agents::Agent;
use super::cells::CellMaker;
use super::design::LATER_KEYS;
use super::outside::PROGRAM_KEYS;
use crate::model::experiment::{AgentSource, Protocol};
use crate::model::spec::{CellSpec, Factor, Study, Value};

/// Where `--set` has changed the sweep, an idle agent is to be expected.
pub fn find(study: &Study, maker: &CellMaker, is_overridden: bool) -> Vec<String> {
    let (mut slips, program) = (Vec::new(), maker.program.as_ref());
    for agent in maker.agents.iter().filter(|agent| agent.is_external()) {
        let name = &agent.name;
        let seated = Some(Value::Text(name.clone()));
        if !is_overridden
            && !is_a_base(agent, maker)
            && !study.cells.iter().any(|cell| cell.values.contains(&seated))
        {
            let place = if study.round_robin.is_some() {
                "among the `players`"
            } else {
                "under [params]"
            };
            slips.push(format!(
                "agent {name:?} is defined but never plays; name it {place}"
            ));
        }
        for setting in agent.settings.iter().map(|setting| &setting.name) {
            if let AgentSource::Program(_, Protocol::Registered { protocol, setup }) = &agent.source
                && !setup
                    .iter()
                    .any(|command| command.contains(&format!("{{{setting}}}")))
            {
                slips.push(format!(
                    "{setting:?} never reaches agent {name:?}; over {}, put {{{setting}}} in a command of its `setup`",
protocol.title
                ));
            }
            if let Some(key) = PROGRAM_KEYS
                .iter()
                .find(|key| strsim::osa_distance(setting, key) == 1)
            {
                slips.push(format!(
                    "{setting:?} is passed to agent {name:?} as a setting; did you mean {key:?}?"
                ));
            }
        }
    }
    slips.extend(
        maker
            .agents
            .iter()
            .filter_map(|agent| sweep_of_both_seats(agent, study)),
    );
    let unused = study
        .factors
        .iter()
        .filter(|factor| program.is_some_and(|program| !program.takes(&factor.name)));
    slips.extend(unused.map(
        |Factor { name, .. }| match LATER_KEYS.contains(&name.as_str()) {
            true => format!("`{name}` does nothing under [params]; move it above that table"),
            false => {
                format!("the command has no {{{name}}}, so `{name}` never reaches the program")
            }
        },
    ));
    slips
}

/// Whether another agent runs the same program, as one that has this for its `base` does.
fn is_a_base(agent: &Agent, maker: &CellMaker) -> bool {
    maker
        .agents
        .iter()
        .any(|other| other.name != agent.name && other.fingerprint == agent.fingerprint)
}

fn sweep_of_both_seats(agent: &Agent, study: &Study) -> Option<String> {
    let (column, name, seats) = (agent.swept()?, &agent.name, study.seats());
    let seated = Some(Value::Text(name.clone()));
    let has_both = |cell: &CellSpec| seats.iter().all(|&seat| cell.values[seat] == seated);
    let setting = column.strip_prefix(&format!("{name}."))?;
    (seats.len() > 1 && study.cells.iter().any(has_both)).then(|| {
        format!(
            "{name:?} has both seats, so the sweep of `{setting}` changes both. To change one, give it another name:\n  \
             [params]\n  agent = \"new\"\n  opponent = {name:?}\n  [agents.new]\n  base = {name:?}\n  {setting} = […]"
        )
    })
}
