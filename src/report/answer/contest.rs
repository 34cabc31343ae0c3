//! The answer of a match: who is stronger.

use super::by_outcome;
use crate::analysis::Analysis;
use crate::console::counted;
use crate::report::standings::{elo_metric, label};
use crate::report::stops::leads;
use crate::results::{Decision, Results};
use crate::spec::{CellId, StopRule};
use crate::stats::interval::Estimate;
use crate::wording::{self, MAX_NAMED, listed_up_to};

/// The agent and its opponent.
fn seats(results: &Results, cell: CellId) -> Option<[String; 2]> {
    let (study, seats) = (&results.study, results.study.seats());
    let name =
        |seat: usize| Some(study.cells[cell].values[*seats.get(seat)?].as_ref()?.to_string());
    Some([name(0)?, name(1)?])
}

pub fn sprt(results: &Results) -> Option<String> {
    let Some(StopRule::Sprt(sprt)) = &results.study.stop else { return None };
    let ([elo0, elo1], unit) = leads(sprt);
    let word = |decision: Decision| match decision {
        Decision::Stronger => "stronger",
        Decision::NotStronger => "not stronger",
        _ => "not yet shown to be stronger",
    };
    let test = format!("a test of a lead of {elo1} {unit} against one of {elo0}");
    let [stop] = &results.stops.raw[..] else {
        let outcomes = results.stops.iter_enumerated().map(|(cell, stop)| {
            (word(stop.decision).to_owned(), results.study.nickname(cell, &results.varying))
        });
        return Some(format!("By {test}, the agent is {}.", by_outcome(&Vec::from_iter(outcomes))));
    };
    let [agent, opponent] = seats(results, CellId(0))?;
    let (pairs, decision) = (counted(stop.count, "pair"), word(stop.decision));
    Some(format!("{agent} is {decision} than {opponent}, by {test}, after {pairs} of games."))
}

/// For a match of one cell.
pub fn lead(results: &Results) -> Option<String> {
    let metric = results.metrics.iter().find(|it| it.is_derived() && results.cells.len() == 1)?;
    let summary = results.summary(CellId(0), &metric.name).filter(|it| it.count > 0)?;
    let ([agent, opponent], lead) = (seats(results, CellId(0))?, summary.estimate());
    let aside = results.shortfall(CellId(0), metric).aside();
    let gap = |lead| format!("{} Elo{aside}", wording::estimate(metric, lead));
    Some(match lead {
        Estimate { low: Some(low), .. } if low > 0.0 => {
            format!("{agent} is stronger than {opponent}, by {}.", gap(lead))
        }
        Estimate { high: Some(high), .. } if high < 0.0 => {
            format!("{agent} is weaker than {opponent}, by {}.", gap(lead.negated()))
        }
        _ => format!("These games cannot tell {agent} from {opponent}: its lead is {}.", gap(lead)),
    })
}

pub fn ratings(analysis: &Analysis) -> Option<String> {
    let world = analysis.standings.last().filter(|world| world.players[0].games > 0)?;
    let rated = |rank: usize| {
        let player = &world.players[rank];
        match player.elo {
            Estimate { value: None, low: None, high: None } => player.name.clone(),
            elo => format!(
                "{} at {}{}",
                player.name,
                wording::estimate(&elo_metric(), elo),
                if rank == 0 { " Elo" } else { "" }
            ),
        }
    };
    let (count, place) = (world.players.len(), label(analysis.results, world));
    let others = listed_up_to(MAX_NAMED, (1..count).map(&rated));
    let place = if place.is_empty() { place } else { format!(", with {place}") };
    Some(format!("First comes {}, then {others}{place}.", rated(0)))
}
