//! The answer of a match: who is stronger.

use super::by_outcome;
use crate::model::spec::{CellId, StopRule};
use crate::model::wording::{self, MAX_NAMED, listed_up_to};
use crate::pipeline::analysis::{Analysis, Conclusion, StopVerdict, objection};
use crate::pipeline::results::Results;
use crate::report::standings::{elo_metric, label};
use crate::report::stops::{measured_lead, sprt_design, sprt_outcome};
use crate::stats::interval::Estimate;
use crate::support::console::counted;

/// The agent and its opponent.
fn seats(results: &Results, cell: CellId) -> Option<[String; 2]> {
    let (study, seats) = (&results.study, results.study.seats());
    let name = |seat: usize| {
        Some(
            study.cells[cell].values[*seats.get(seat)?]
                .as_ref()?
                .to_string(),
        )
    };
    Some([name(0)?, name(1)?])
}

pub fn sprt(analysis: &Analysis) -> Option<String> {
    let results = analysis.results;
    let Some(StopRule::Sprt(sprt)) = &results.study.stop else {
        return None;
    };
    let design = sprt_design(sprt);
    let [StopVerdict { stop, objection }] = &analysis.stops.raw[..] else {
        let mut outcomes = Vec::new();
        for (cell, verdict) in analysis.stops.iter_enumerated() {
            let name = results.study.nickname(cell, &results.varying);
            outcomes.push((sprt_outcome(sprt, verdict.stop.decision, ""), name));
        }
        return Some(format!(
            "The outcome is {}, by {design}.",
            by_outcome(&outcomes)
        ));
    };
    let [agent, opponent] = seats(results, CellId(0))?;
    let outcome = if stop.is_decided() {
        format!(
            "{agent} is {}",
            sprt_outcome(sprt, stop.decision, &format!(" than {opponent}"))
        )
    } else {
        format!("The test of {agent} against {opponent} is undecided")
    };
    let (pairs, lead) = (
        counted(stop.count, "pair"),
        measured_lead(results, CellId(0)),
    );
    let answer = format!("{outcome}. After {pairs} of games, {lead}, in {design}.");
    Some(match objection {
        Some(caveat) => format!("{answer} {}", caveat.as_objection()),
        None => answer,
    })
}

/// For a match of one cell.
pub fn lead(results: &Results) -> Option<String> {
    let metric = results
        .metrics
        .iter()
        .find(|it| it.is_derived() && results.cells.len() == 1)?;
    let summary = results
        .summary(CellId(0), &metric.name)
        .filter(|it| it.count > 0)?;
    let ([agent, opponent], lead) = (seats(results, CellId(0))?, summary.estimate());
    let aside = results.missing_data(CellId(0), metric).aside();
    let gap = |lead| format!("{} Elo{aside}", wording::estimate(metric, lead));
    let is_ahead = lead.low.is_some_and(|low| low > 0.0);
    if let Some(caveat) = objection(results, Conclusion::new(metric, &[CellId(0)], is_ahead)) {
        let objection = caveat.as_objection();
        return Some(format!(
            "Against {opponent}, {agent} has a lead of {}. {objection}",
            gap(lead)
        ));
    }
    Some(match lead {
        Estimate { low: Some(low), .. } if low > 0.0 => {
            format!("{agent} is stronger than {opponent}, by {}.", gap(lead))
        }
        Estimate {
            high: Some(high), ..
        } if high < 0.0 => {
            format!(
                "{agent} is weaker than {opponent}, by {}.",
                gap(lead.negated())
            )
        }
        _ => format!(
            "These games cannot tell {agent} from {opponent}: its lead is {}.",
            gap(lead)
        ),
    })
}

pub fn ratings(analysis: &Analysis) -> Option<String> {
    let world = analysis
        .standings
        .last()
        .filter(|world| world.players[0].games > 0)?;
    let rated = |rank: usize| {
        let player = &world.players[rank];
        match player.elo {
            Estimate {
                value: None,
                low: None,
                high: None,
            } => player.name.clone(),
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
    let place = if place.is_empty() {
        place
    } else {
        format!(", with {place}")
    };
    let answer = format!("First comes {}, then {others}{place}.", rated(0));
    Some(
        match objection(
            analysis.results,
            Conclusion::new(&elo_metric(), &world.cells, false),
        ) {
            Some(caveat) => format!("{answer} {}", caveat.as_objection()),
            None => answer,
        },
    )
}
