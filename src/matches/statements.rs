//! The answer of a match, in a sentence: which agent is stronger, and by how much.

use super::metrics::ELO;
use super::ratings;
use super::standings::Standings;
use crate::model::spec::CellId;
use crate::model::wording::{self, MAX_NAMED, listed_up_to};
use crate::pipeline::analysis::Gate;
use crate::pipeline::caveat::{Caveat, Conclusion};
use crate::pipeline::results::{CellResults, Results};

/// The names of a cell's agent and of its opponent.
pub fn seated_names(results: &Results, cell: CellId) -> Option<[String; 2]> {
    let study = &results.study;
    let seats = study.seats();
    let name = |seat: usize| {
        Some(
            study.cells[cell].values[*seats.get(seat)?]
                .as_ref()?
                .to_string(),
        )
    };
    Some([name(0)?, name(1)?])
}

/// `sentence`, followed by the objection to it if there is one.
pub fn with_objection(sentence: String, objection: Option<&Caveat>) -> String {
    match objection {
        Some(caveat) => format!("{sentence} {}", caveat.as_objection()),
        None => sentence,
    }
}

/// The answer of a match that has one cell.
pub fn lead(gate: Gate) -> Option<String> {
    let results = gate.results;
    let cell = CellId(0);
    let metric = results.metric(ELO)?;
    let summary = results.summary(cell, ELO)?;
    if results.cells.len() > 1 || summary.count == 0 {
        return None;
    }
    let [agent, opponent] = seated_names(results, cell)?;
    let lead = CellResults { results, id: cell }.mean_for_verdicts(metric);
    let aside = results.missing_data(cell, metric).aside();
    let in_elo = |lead| format!("{} Elo{aside}", wording::estimate(metric, lead));
    let is_ahead = lead.low.is_some_and(|low| low > 0.0);
    let is_behind = lead.high.is_some_and(|high| high < 0.0);
    let objection = gate.objection(Conclusion::new(metric, &[cell], is_ahead));
    let sentence = if objection.is_some() {
        format!(
            "Against {opponent}, {agent} has a lead of {}.",
            in_elo(lead)
        )
    } else if is_ahead {
        format!("{agent} is stronger than {opponent}, by {}.", in_elo(lead))
    } else if is_behind {
        format!(
            "{agent} is weaker than {opponent}, by {}.",
            in_elo(lead.negated())
        )
    } else {
        format!(
            "These games cannot tell {agent} from {opponent}: its lead is {}.",
            in_elo(lead)
        )
    };
    Some(with_objection(sentence, objection.as_ref()))
}

/// The answer of a round robin, from the last of its standings. It names a winner only if the first
/// player's lead over the second is more than chance.
pub fn ratings(gate: Gate, all: &[Standings]) -> Option<String> {
    let standings = all.last()?;
    let [first, second, others @ ..] = &standings.players[..] else {
        return None;
    };
    if first.games == 0 {
        return None;
    }
    let label = standings.label(gate.results);
    let place = if label.is_empty() {
        label
    } else {
        format!(" with {label}")
    };
    let [first, second] = [&first.name, &second.name];
    let lead = wording::estimate(&ratings::metric(), standings.lead);
    let is_clear = standings.lead.low.is_some_and(|low| low > 0.0);
    let mut sentence = if is_clear {
        format!("{first} is the strongest{place}, {lead} Elo ahead of {second}.")
    } else if standings.lead.low.is_some() {
        format!(
            "There is no clear winner{place}: {first} leads {second} by {lead} Elo, which may be chance."
        )
    } else {
        format!("There is no clear winner{place}: these games cannot tell {first} from {second}.")
    };
    if !others.is_empty() {
        let verb = if others.len() == 1 { "comes" } else { "come" };
        let names = others.iter().map(|player| player.name.clone());
        sentence += &format!(" Then {verb} {}.", listed_up_to(MAX_NAMED, names));
    }
    let metric = ratings::metric();
    let objection = gate.objection(Conclusion::new(&metric, &standings.cells, is_clear));
    Some(with_objection(sentence, objection.as_ref()))
}
