//! What the kind `match` adds to the pipeline. With two seats, most of it is [`MatchExtension`]'s.

use std::sync::Arc;

use super::columns;
use super::kind::{EXTENSION, KEYS, Referee};
use super::seating::{self, SeatingKeys, Tables};
use super::table_report;
use crate::matches::round_robin::SEATS;
use crate::matches::{MatchExtension, caveats, metrics};
use crate::model::spec::Study;
use crate::pipeline::caveat::{Caveat, Conclusion};
use crate::pipeline::extension::{
    AgentOutline, ConfigView, Contribution, Extension, RepeatWording, Setup,
};
use crate::pipeline::nodes::{Checked, Node};
use crate::pipeline::results::Results;
use crate::programs::workers::{WorkerKeys, Workers};
use crate::support::error::Result;

/// A trial records a column for each two seats, so their number is limited.
const MAX_SEATS: i64 = 8;
const PAIR_DEFINITION: &str = "a *pair* of games on one seed, in which the players swap seats";

pub struct RefereedExtension;

impl Extension for RefereedExtension {
    fn name(&self) -> &'static str {
        EXTENSION
    }

    fn key_descriptions(&self) -> &'static [[&'static str; 2]] {
        &[
            [
                "function",
                "FILE.py:FUNCTION, the referee. It is called with `players`, `seed` and the parameters, plays one game, and returns the scores in seat order",
            ],
            [
                "command",
                "Instead of `function`: a referee program that keeps running. For each game it \
                 reads one line of JSON, and prints one line such as {\"scores\":[1,0]}",
            ],
            [
                "inputs",
                "Files or folders that the results depend on, other than the code",
            ],
            ["timeout = 60", "The time limit for one game, in seconds"],
            ["seats = 2", "The number of players in a game, up to 8"],
            [
                "players",
                "The names of the players to rate, in place of agent and opponent. A player's settings go under [agents.NAME]",
            ],
            ["anchor", "The player whose rating is 0"],
            [
                "games",
                "Which of the referee's records to write to a file: sample, lost or all",
            ],
        ]
    }

    fn free_agent_names(&self, keys: &Node, grids: &[Node]) -> Option<Vec<String>> {
        Some(seating::player_names(keys, grids))
    }

    fn read_config(&self, config: ConfigView) -> Checked<Setup> {
        let [
            function,
            command,
            inputs,
            timeout,
            seats,
            players,
            anchor,
            games,
        ] = config.keys.fields("key", KEYS)?;
        let (workers, dependencies) = Workers::read(
            WorkerKeys {
                function,
                command,
                timeout,
                inputs,
            },
            config,
        )?;
        let seats = seats.map_or(Ok(2), |node| node.int(2..=MAX_SEATS))? as usize;
        let keys = SeatingKeys {
            players,
            anchor,
            games,
        };
        let setup = if seats == 2 {
            seating::two_seats(keys, config)?
        } else {
            seating::many_seats(seats, keys, config)?
        };
        let player_params: Vec<String> = match &setup.params {
            Some(params) => params.iter().map(|param| param.name.clone()).collect(),
            None => SEATS.map(str::to_owned).to_vec(),
        };
        let own_metrics = if seats == 2 {
            metrics::of_results()
        } else {
            setup.metrics.clone()
        };
        let mut taken_names: Vec<String> =
            own_metrics.into_iter().map(|metric| metric.name).collect();
        taken_names.extend(player_params.iter().cloned().chain(["trial".to_owned()]));
        let referee = Referee {
            workers,
            player_params,
            table_columns: columns::names(seats),
            taken_names,
        };
        Ok(Setup {
            dependencies: Some(dependencies),
            shared: Some(Arc::new(referee)),
            ..setup
        })
    }

    fn finish_study(&self, study: &mut Study, _: &[AgentOutline]) -> Vec<String> {
        if let Some(tables) = Tables::of(study) {
            study.metrics = columns::metrics(tables.seats);
            study.charts.clear();
        }
        Vec::new()
    }

    fn describe_repeats(&self, _distinct: u64) -> RepeatWording {
        RepeatWording {
            noun: "pair",
            remedy: "The referee returns the same records every time; make it use its `seed` to vary the games.",
        }
    }

    fn caveats(&self, results: &Results, conclusion: Option<Conclusion>) -> Vec<Caveat> {
        let all_cells = results.study.all_cells();
        let cells = conclusion.map_or(&all_cells[..], |conclusion| conclusion.cells);
        match Tables::of(&results.study) {
            Some(_) => table_report::faults(results, cells).into_iter().collect(),
            None => caveats::of_conduct(results, cells),
        }
    }

    fn contribute(&self, results: &Results) -> Result<Contribution> {
        if let Some(tables) = Tables::of(&results.study) {
            return table_report::contribute(results, &tables, self);
        }
        Ok(Contribution {
            trial_definition: Some(PAIR_DEFINITION.to_owned()),
            ..MatchExtension.contribute(results)?
        })
    }
}
