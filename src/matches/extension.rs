//! What matches add to the pipeline: round robins, the SPRT, their caveats and their parts of the report.

use super::metrics::TIMES;
use super::round_robin::{self, RoundRobin};
use super::{caveats, ratings, sprt, standings, statements, time_odds};
use crate::model::spec::{CellSpec, Keep, Study, Value};
use crate::pipeline::analysis::Gate;
use crate::pipeline::caveat::{Caveat, Conclusion};
use crate::pipeline::extension::{
    AgentOutline, ConfigView, Contribution, Extension, RepeatWording, Setup,
};
use crate::pipeline::nodes::{Checked, Node, pick};
use crate::pipeline::results::Results;
use crate::support::error::Result;

pub const NAME: &str = "match";
pub const KEYS: [&str; 3] = ["players", "anchor", "games"];

const PAIR_DEFINITION: &str = "a *pair* of games from one opening, in which the players swap sides";
const SCORE_DEFINITION: &str = "A player’s *score* is its share of the points, with a half for a draw. \
    *Elo* expresses the score as a rating difference: 0 is even, and 100 is a score of 64%.";
const CLOCK_FINDING: &str = "Under a clock, games depend on the machine and cannot be repeated. \
    Their moves are stored for `replay`.";

pub struct MatchExtension;

impl Extension for MatchExtension {
    fn name(&self) -> &'static str {
        NAME
    }

    fn key_descriptions(&self) -> &'static [[&'static str; 2]] {
        &[
            [
                "players",
                "The agents of a round robin, in place of agent and opponent",
            ],
            ["anchor", "The player of a round robin whose rating is 0"],
            [
                "games",
                "Which games to keep as records: sample, lost or all",
            ],
        ]
    }

    fn read_config(&self, config: ConfigView) -> Checked<Setup> {
        let [players, anchor, games] = config.keys.fields("key", KEYS)?;
        let mut setup = Setup {
            games: read_games(games)?,
            ..Setup::default()
        };
        if let Some(stop) = config.stop {
            setup.test = sprt::read(stop)?;
        }
        match (players, anchor) {
            (Some(players), _) => round_robin::set_up(players, anchor, config, &mut setup)?,
            (None, Some(anchor)) => {
                return Err(anchor.place.fault(
                    "`anchor` must be one of the `players`, but the config has no `players`",
                ));
            }
            (None, None) => {}
        }
        Ok(setup)
    }

    fn finish_study(&self, study: &mut Study, agents: &[AgentOutline]) -> Vec<String> {
        drop_unused_times(study);
        agents
            .iter()
            .filter_map(|agent| sweep_of_both_seats(agent, study))
            .collect()
    }

    fn describe_repeats(&self, distinct: u64) -> RepeatWording {
        let remedy = if distinct == 1 {
            "To vary the games, set `opening` to a number of random plies, or to a file of openings."
        } else {
            "Each opening always gives the same games; add lines to the `opening` file, \
             or set `opening` to a number of random plies."
        };
        RepeatWording {
            noun: "pair",
            remedy,
        }
    }

    fn caveats(&self, results: &Results, conclusion: Option<Conclusion>) -> Vec<Caveat> {
        match conclusion {
            Some(conclusion) => caveats::in_cells(results, conclusion.cells),
            None => caveats::in_cells(results, &results.study.all_cells()),
        }
    }

    fn contribute(&self, results: &Results) -> Result<Contribution> {
        let gate = Gate {
            results,
            extension: self,
        };
        let mut contribution = Contribution {
            rating_statement: statements::lead(gate),
            trial_definition: Some(PAIR_DEFINITION.to_owned()),
            definitions: vec![SCORE_DEFINITION.to_owned()],
            ..Contribution::default()
        };
        if let Some(round_robin) = RoundRobin::of(&results.study) {
            let standings = standings::find(results, &round_robin)?;
            contribution.answer = statements::ratings(gate, &standings);
            contribution
                .omissions
                .extend(ratings::unrated_anchor(&round_robin, &standings));
            contribution.leaderboards =
                vec![ratings::leaderboard(results, &round_robin, &standings)];
        }
        sprt::report(gate, &mut contribution);
        if results.study.has_clock() {
            time_odds::report(results, &mut contribution);
            contribution.findings.push(CLOCK_FINDING.to_owned());
        }
        Ok(contribution)
    }
}

/// Reads the key `games`.
pub fn read_games(node: Option<&Node>) -> Checked<Keep> {
    let Some(node) = node else {
        return Ok(Keep::Sample);
    };
    let choice = pick(node, "choice of games", &["sample", "lost", "all"])?;
    Ok([Keep::Sample, Keep::Lost, Keep::All][choice])
}

/// A match in which no cell has a clock measures nothing, so it has no columns for the times.
fn drop_unused_times(study: &mut Study) {
    if study.cells.iter().all(|cell| !cell.lacks.is_empty()) {
        study
            .metrics
            .retain(|metric| !TIMES.contains(&metric.name.as_str()));
        for cell in &mut study.cells {
            cell.lacks = Vec::new();
        }
    }
}

/// The warning for an agent that plays itself while one of its settings is swept.
fn sweep_of_both_seats(agent: &AgentOutline, study: &Study) -> Option<String> {
    let setting = agent.swept_setting.as_ref()?;
    let name = &agent.name;
    let seated = Some(Value::Text(name.clone()));
    let seats = study.seats();
    let has_both_seats = |cell: &CellSpec| seats.iter().all(|&seat| cell.values[seat] == seated);
    if !study.cells.iter().any(has_both_seats) {
        return None;
    }
    Some(format!(
        "{name:?} plays both sides, so the sweep of `{setting}` changes both. To change one, give it another name:\n  \
         [params]\n  agent = \"new\"\n  opponent = {name:?}\n  [agents.new]\n  base = {name:?}\n  {setting} = […]"
    ))
}
